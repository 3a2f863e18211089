/* excerpts.h: the parts of the source that a model is shown. */
#pragma once

#include "parts/parts.h"

typedef struct {
    const SourceFile *source;
    Span span;    /* whole lines */
    size_t focus; /* where its likeliest suspect is */
} Excerpt;
typedef LIST(Excerpt) Excerpts;

/* Around the suspects, the likeliest first. No two overlap. */
Excerpts excerpts_choose(Arena *arena, const Task *task, const Suspects *suspects, size_t most_bytes);

/* Where the comments and decorators begin that stand above the line at this offset. */
size_t excerpt_preface(Str text, size_t line);

/* What a definition goes by: a function's name, or a predicate's with its arity. Empty if it has none. */
const char *definition_name(Arena *arena, const Language *language, const Node *function);
/* With the clauses beside it that have its name, where the language has clauses. */
Span definition_span(Arena *arena, const Language *language, const Node *function);
