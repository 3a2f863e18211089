/* candidate.h: a patch on offer, and what a judge found out about it. */
#pragma once

#include "source/patch.h"

typedef struct {
    Patch patch;
    const char *generator; /* filled in by the loop */
    const char *family;    /* the kind of change; patches of different families are independent witnesses */
    const char *summary;   /* what it does, for a person */
    const char *mistake;   /* what kind of thing was wrong, in words that do not give the fix away; may be NULL */
    const char *idea;      /* equal for patches that give one answer from different places; may be NULL */
    double prior;          /* the chance, from 0 to 1, that it is the real fix if it passes */
    double promise;        /* how soon to try it, on the scale of `prior`, where that is sooner than its prior says */
    const struct TestScore *inherited; /* of the patch that it adds to, which it must outdo; or NULL */
    bool is_compound;                  /* each of its edits stands alone, so it may not need them all */
    bool needs_patience;               /* a test was cut short on it, and is to be given more steps */
    bool confined;                     /* by its very shape, it changes only what the old code raised on */
    bool vouched;                      /* a person supplied it */
    bool is_guess;                     /* a model wrote it, and each line of its reasoning is a family */
    const char *alarm;                 /* what it adds that only a person may let a live program do; or NULL */
} Candidate;
typedef LIST(Candidate) Candidates;

typedef enum { CHECK_UNKNOWN, CHECK_PASSED, CHECK_FAILED, CHECK_COUNT } Check;
extern const char *const check_names[CHECK_COUNT];

/* An input on which the old code works and the new gives something else. */
typedef struct {
    const char *input, *old, *new;
} Counterexample;

/* How a patch fares with a project's tests, beside the code as it is. */
typedef struct TestScore {
    bool has_run; /* it could be built */
    long fixed, broken;
    size_t failed_test;   /* the first that it does not pass, plus 1 */
    bool is_stuck;        /* that test does not end, or floods or exhausts something */
    uint64_t fixed_set;   /* a bit for each of the first failing tests */
    uint64_t reached_set; /* and for each of those that runs the code that it changes */
    bool is_whole_part;   /* it mends all of these and breaks nothing, so what still fails has another fault */
    bool is_cut_short;    /* nothing is known yet: it is worth trying again with `needs_patience` */
    double gain;          /* 0 for no change, 1 where all pass, and below 0 for harm; a nearer miss counts a little */
    bool is_slow;         /* it passes but for tests that did not end in time before either */
    long mishaps;         /* generated inputs on which it goes astray, where other code does not */
    long changes;         /* and those on which it differs from code that did well there */
    bool oversteps;       /* it has such changes, though the failures are crashes that another patch mends with none */
} TestScore;

/* A zeroed Verdict says that nothing is known. Its texts are untrusted, and NULL where absent. */
typedef struct {
    Check outcome;         /* whether the failure is gone */
    const char *detail;    /* why it did not pass */
    const char *result;    /* what the failing input gives now */
    const char *behaviour; /* equal for patches that agree where the old code failed */
    long compared;         /* working inputs on which old and new were compared */
    long reached;          /* those that ran the edit */
    long branches;         /* the distinct steps that those inputs took through the patched code */
    const Counterexample *counterexample;

    TestScore tests;

    /* For a program that is paused at the failure. */
    bool exact;         /* it can go on with nothing repeated or lost */
    const char *resume; /* where it would go on, or why it cannot */
    Check rehearsal;    /* how running on went, in the sandbox */
} Verdict;

typedef enum { LEVEL_ANY, LEVEL_LIKELY, LEVEL_SURE, LEVEL_COUNT } Level;
extern const char *const level_names[LEVEL_COUNT];

double candidate_promise(const Candidate *candidate);
/* The summaries, or the mistakes, of two as one. Either may be NULL. */
const char *candidate_join_texts(Arena *arena, const char *first, const char *second);

/* Whether anything that was tried speaks against the patch. */
bool verdict_refutes(const Verdict *verdict);
/* Whether two patches are known to do the same where the old code failed. */
bool verdicts_agree(const Verdict *a, const Verdict *b);
