/* phrases.h: the facts of a record in words, the same on every page. NULL where there is nothing to say. */
#pragma once

#include "store/calls.h"

enum { PHRASE_BRIEF_CHARS = 200 };
#define PHRASE_BEYOND_THE_TESTS "whether it is right beyond what the tests check"

const char *phrase_shortened(Arena *arena, const char *text, size_t most_chars);
const char *phrase_time(Arena *arena, int64_t ms);
const char *phrase_crash(Arena *arena, const CrashSummary *crash, size_t most_chars);
/* A command of darn's on the record. `store` is the --store that it needs, or NULL. */
const char *phrase_command(Arena *arena, const char *verb, const Record *record, const char *store);

const char *phrase_origin(Arena *arena, const Record *record);
const char *phrase_alarm(Arena *arena, const Record *record);
/* The lines that go and come, each run of them after its place. */
Str phrase_changed_lines(Arena *arena, const Patch *patch);

/* What the crashing call gives, and then the same as phrase_comparison. */
const char *phrase_checks(Arena *arena, const Verdict *verdict);
const char *phrase_comparison(Arena *arena, const Verdict *verdict);
const char *phrase_difference(Arena *arena, const Verdict *verdict);
const char *phrase_unknowns(Arena *arena, const Verdict *verdict);
const char *phrase_calls(Arena *arena, const Calls *calls);
/* What speaks for a record's patch and what is not known, each under its label. */
NamedTexts phrase_evidence(Arena *arena, const Record *record);
