/* details.h: what the store knows of a record beyond its own row. */
#pragma once

#include "store/calls.h"

typedef struct {
    Records choices; /* in their order; one that has been forgotten is zeroed */
    Calls calls;
} Details;

/* `store` may be NULL. */
Details details_of(Arena *arena, Store *store, const Record *record);
