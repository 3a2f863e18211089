/* excerpts.h: the parts of the source that a model is shown. */
#pragma once

#include "parts/parts.h"

typedef struct {
    const SourceFile *source;
    Span span;    /* whole lines */
    size_t focus; /* where its likeliest suspect is */
} Excerpt;
typedef LIST(Excerpt) Excerpts;

typedef enum {
    WIDTH_USUAL,      /* a small file whole, and otherwise the function */
    WIDTH_DEFINITION, /* the function, however small its file */
    WIDTH_LINES,      /* ten lines on each side */
    WIDTH_FILE,       /* the likeliest file whole */
    WIDTH_NONE,
} Width;

/* Around the suspects, the likeliest first. No two overlap. */
Excerpts excerpts_choose(Arena *arena, const Task *task, const Suspects *suspects, Width width, size_t most_bytes);

/* What a definition goes by: a function's name, or a predicate's with its arity. Empty if it has none. */
const char *definition_name(Arena *arena, const Language *language, const Node *function);
/* With the clauses beside it that have its name, where the language has clauses. */
Span definition_span(Arena *arena, const Language *language, const Node *function);
