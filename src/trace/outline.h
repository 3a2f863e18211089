/* outline.h: the statement that each line of a source belongs to, and the loops around it. */
#pragma once

#include "source/shelf.h"

/* Of a compound statement, only its head. */
typedef struct {
    long first_line, last_line;
    long last_inner_line; /* with its body */
    const char *code;     /* on one line */
    size_t indent;        /* in columns */
    Nodes loops;          /* in its function, outermost first, and itself if it is one */
    bool is_loop;
} Statement;

/* Start one with its first two fields. `source` may be NULL. */
typedef struct {
    Arena *arena;
    const SourceFile *source;
    LIST(const Statement *) by_line;
} FrameOutline;

const Statement *outline_at(FrameOutline *outline, long line);
