/* entry.h: one submission, or one record, as the JSON from which every page and table is made. docs/batch.md lists the
 * fields. An entry that is read back from a file may hold anything. */
#pragma once

#include "base/json.h"
#include "report/details.h"
#include "report/hint.h"

#define ENTRY_PASSING "passing"
#define ENTRY_REPAIRED "repaired"
#define ENTRY_UNREPAIRED "unrepaired"
#define ENTRY_ERROR "error"

typedef struct {
    Mending mending;
    HintLevel level;
    const char *error; /* why it could not be judged; or NULL */
    bool has_filled_disk;
    int64_t ms;
} Judgement;

/* It has no name yet. */
json_t *entry_of_judgement(Arena *arena, const Judgement *judgement);
json_t *entry_of_record(Arena *arena, const Record *record, const Details *details);

bool entry_is(const json_t *entry, const char *status);
/* "FILE:LINE" of its first place; "" if it has none. */
const char *entry_place(Arena *arena, const json_t *entry);
/* The texts of a list of its, between commas. */
const char *entry_list(Arena *arena, const json_t *entry, const char *key);
