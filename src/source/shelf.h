/* shelf.h: the project's files, each read and parsed once. It is for one thread. */
#pragma once

#include "base/map.h"
#include "source/project.h"
#include "source/tree.h"

enum { SHELF_MOST_MIB = 16, SHELF_MOST_BYTES = SHELF_MOST_MIB << 20 };

typedef struct {
    const char *name;
    Str text;
    const Node *root;
    Indexes line_starts;
} SourceFile;

/* Start one with its first three fields. */
typedef struct {
    Arena *arena;
    const Project *project;
    const Grammar *grammar;
    Map files;
    Map globals; /* see globals.h */
} Shelf;

/* The file with the text that is in force; NULL if it cannot be read or is too large to be source. */
const SourceFile *shelf_get(Shelf *shelf, const char *file);
/* With no grammar, it has lines and no tree. */
const SourceFile *source_parse(Arena *arena, const Grammar *grammar, const char *file, Str text);

/* Lines count from 1. The span leaves out the line's indentation and its end, and is empty past the last line. */
long source_line_at(const SourceFile *source, size_t offset);
Span source_line_span(const SourceFile *source, long line);
