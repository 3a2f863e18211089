/* crew.h: errands in forks, several at a time. Whatever one does to its process, the others go on. */
#pragma once

#include "batch/errand.h"

typedef struct {
    void *self;
    /* The next errand, and a number to know it by; false if there is none. */
    bool (*next)(void *self, Errand *out, size_t *number);
    /* It borrows the entry. False ends the work. */
    bool (*take)(void *self, size_t number, json_t *entry, Error *err);
} Roster;

/* `folder` is for their scratch. At an interrupt, those that are under way are dropped. */
bool crew_work(const Roster *roster, size_t size, const char *folder, Error *err);
