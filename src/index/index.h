/* index.h: the elements of every source that may be patched. Only what has changed since the last time is read. */
#pragma once

#include "index/cache.h"
#include "parts/runner.h"

typedef struct {
    const TestPlan *plan; /* for its project, and for a language that reads with a program of its own */
    const Languages *languages;
    const char *cache; /* a file, or NULL */
    size_t jobs;
    Strings *notes;
} IndexSettings;

typedef struct {
    Entries entries; /* by name; each has an element */
    size_t elements, lines;
    size_t fresh; /* the files that had to be read */
    Map modules;  /* from a module_name to the Indexes of its entries */
} Index;

/* False if there is no source, or at an interrupt. */
bool index_open(Arena *arena, const IndexSettings *settings, Index *out, Error *err);

/* NULL if it has no such file. */
const Entry *index_entry(const Index *index, const char *file);
