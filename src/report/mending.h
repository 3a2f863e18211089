/* mending.h: what `darn fix` and `darn locate` found, for a person and as JSON. docs/commands.md lists the fields. */
#pragma once

#include "store/record.h"
#include "suite/mending.h"

#include <jansson.h>

/* The tests that failed at the start, or the errors. */
void report_failure(Buf *page, const Mending *mending);
void report_locations(Buf *page, const Mending *mending);
/* All about the repair but its diff. `store` is the --store that commands on the record need, or NULL. */
void report_repair(Buf *page, const Mending *mending, const Record *record, const char *store);
void report_unconfirmed(Buf *page, const Mending *mending, const Record *record, const char *store);
void report_no_repair(Buf *page, const Mending *mending, bool was_interrupted);
/* With what a model cost. */
void report_notes(Buf *page, const Mending *mending);
/* After an error: the notes, and the end of what the command printed. */
void report_mending_trouble(Buf *page, const Mending *mending);

const char *phrase_failure(Arena *arena, const Mending *mending);
/* With its line of code. */
const char *phrase_location(Arena *arena, const Location *location);
const char *phrase_confirmation(Arena *arena, const Mending *mending);

/* As JSON has it. */
const char *report_status(const Mending *mending);
/* null for NULL. */
json_t *report_json_proposal(Arena *arena, const Proposal *proposal);
json_t *report_json_located(Arena *arena, const Mending *mending);
/* `record` is zeroed if there is no repair. */
json_t *report_json_mended(Arena *arena, const Mending *mending, const Record *record);
