/* backdrop.h: what a page shows beside a patch: the suspect code, the values at the failure, and where the time went.
 * docs/pages.md lists its fields. */
#pragma once

#include "parts/parts.h"

#include <jansson.h>

typedef struct {
    const SourceFile *source;
    long line;
    double score; /* 0 for a line that is only to be shown */
} Shade;

typedef struct {
    const char *title; /* or NULL */
    const Frame *frame;
} TitledFrame;

typedef struct {
    const char *name;
    int64_t began_ms;
} Stage;

/* A zeroed one is empty. It borrows all that it is given. */
typedef struct {
    LIST(Shade) shades; /* the most telling first */
    LIST(TitledFrame) frames;
    Frame rerun; /* the crashing call, made again to be followed; its file is NULL if it was not */
    LIST(Stage) stages;
} Backdrop;

/* The stage before it ends now. */
void backdrop_begin_stage(Arena *arena, Backdrop *backdrop, const char *name);
/* Of one search, in place of any before it. */
void backdrop_set_findings(Backdrop *backdrop, Shelf *shelf, const Evidence *evidence, const Suspects *suspects);
/* So that the lines which it changes are shown. */
void backdrop_add_patch(Arena *arena, Backdrop *backdrop, const Patch *patch);

/* The last stage ends now. */
json_t *backdrop_json(Arena *arena, const Backdrop *backdrop);
/* The same, as a record keeps it. */
const char *backdrop_text(Arena *arena, const Backdrop *backdrop);

/* Whether a person would want to see its value. */
bool local_is_data(const Local *local);
