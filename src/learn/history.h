/* history.h: the lines that a folder's commits changed, each as a slip. */
#pragma once

#include "learn/reading.h"

typedef struct {
    Arena *arena;
    const Project *project;
    const Language *language;
    const Grammar *grammar;
    Slips *slips;
    uint64_t *digest; /* gets the names of the texts that were read */
} CommitHistory;

/* The newest first, up to a limit. A folder that is in no repository has none. */
void history_read(const CommitHistory *history, const char *folder);
