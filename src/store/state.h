/* state.h: what an open store is made of. Only the store uses this. */
#pragma once

#include "store/database.h"
#include "store/store.h"

struct Store {
    Arena *arena;
    const char *folder;
    Database database;
};
