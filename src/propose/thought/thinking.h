/* thinking.h: what the files of the model generator share. */
#pragma once

#include "model/consult.h"

enum { MOST_RETRIES = 2 };

/* It lasts from turn to turn. */
typedef struct {
    Arena *arena;
    const Task *task;
    const Suspects *suspects;
    size_t samples; /* direct ones, each a family of its own */
    size_t retries;
    bool has_asked, has_tree, has_witnesses;
    const char *cause, *location; /* the tree's trunk; NULL until it is grown */

    Strings attempts; /* each that was rejected, with the reason, for the model */
    Trials reviewed;
    bool has_survivor; /* one of its patches has nothing against it */
    bool has_passer;   /* and is known to mend the failure */
} Thinking;

/* stages.c: false, with a note, for a reply that cannot be used. */
bool candidate_from_reply(Thinking *thinking, const Answers *answers, size_t index, Candidate *out);
void think_directly(Thinking *thinking, size_t samples, Candidates *out);
/* From the root cause the first time, and afterwards from the strategy. */
void think_in_stages(Thinking *thinking, Candidates *out);

/* ballot.c */
void think_widely(Thinking *thinking, Candidates *out);

/* tracing.c: NULL if there is none to be had. */
const char *trace_of_suspect(Arena *arena, const Task *task, const Suspects *suspects);

/* feedback.c */
void feedback_review(Thinking *thinking, const Round *round);
void feedback_on_reply(Thinking *thinking, const char *why_useless);
/* Empty if there is none, or if it is not to be given. */
const char *feedback_text(const Thinking *thinking);
