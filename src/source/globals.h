/* globals.h: what a file can name at its top level, its own and what it imports from the project's other sources. */
#pragma once

#include "source/shelf.h"

typedef struct {
    const SourceFile *source;
    const Node *name;
} Global;

typedef struct {
    LIST(const SourceFile *) files; /* the file itself first */
    LIST(Global) all;
    Map by_name; /* to the first Global with that name, type aliases included */
    Map records; /* from record_key to the record's node */
} Globals;

/* An import is taken to mean each of `sources` whose name it mentions. The result lives in the shelf's arena. */
const Globals *globals_of(Shelf *shelf, const SourceFile *source, const Strings *sources);

/* A record's name, or its text if it has none. */
Str record_key(const Node *record);
