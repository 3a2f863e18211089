/* session.h: serving one crash, from the runtime's message to the records in the store. */
#pragma once

#include "parts/parts.h"
#include "store/record.h"

typedef struct {
    /* One heal; or the suggestions, best first; or one decline. None for an error that is to be left alone. */
    Records records;
    Strings notes;     /* what was passed over, and what could not be kept */
    const char *store; /* NULL for the usual one */
} Session;

/* False only if no crash could be read. The program has had its answer by the time this returns. */
bool session_serve(Arena *arena, int channel, const Parts *parts, Session *out, Error *err);
