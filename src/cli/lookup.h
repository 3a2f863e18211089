/* lookup.h: what the commands on one record share: finding it, and saying so when there is none. */
#pragma once

#include "cli/command.h"
#include "store/apply.h"

typedef struct {
    /* Without an ID, the newest record that this accepts is meant. NULL accepts any. */
    bool (*is_default)(const Record *record);
    const char *none; /* what to say if it accepts none */
    Status (*act)(Arena *arena, const Options *options, Store *store, const Record *record);
    /* If there is one, it is an error that several could be meant, and this follows their number. */
    const char *several;
} RecordAction;

Status lookup_and_act(Arena *arena, const Options *options, const RecordAction *action);

/* Opens the store if there is one, and never makes it: *out is NULL otherwise. */
bool lookup_open_store(Arena *arena, const Options *options, Store **out, Error *err);
