/* roll.h: a batch's submissions, with which of them are alike and which shard each belongs to. */
#pragma once

#include "batch/errand.h"
#include "batch/result_file.h"

typedef struct Entrant Entrant;
struct Entrant {
    const Submission *submission;
    const char *digest;  /* of its files, and of all that it is judged by */
    const Entrant *twin; /* the first with the same files, or else itself */
    size_t rank;         /* of that one, among those that differ */
};
typedef LIST(Entrant) Roll;

typedef struct {
    size_t index, count; /* all of it is 0 of 1 */
} Shard;

/* `basis` is a hash of the settings. It is short if darn is interrupted. */
Roll roll_call(Arena *arena, const Submissions *submissions, const Terms *terms, uint64_t basis);

bool entrant_is_in(const Entrant *entrant, Shard shard);
/* Its result, unless that is of other files or settings, or is an earlier run's error. */
const Result *entrant_result(const Entrant *entrant, const ResultFile *results);
/* A copy of the entry with the entrant's name and digest, and those first. */
json_t *entrant_entry(const Entrant *entrant, json_t *entry);
