/* edits.h: a reply as a patch. A reply is data: it can change nothing but the text of files that may be patched. */
#pragma once

#include "model/blocks.h"
#include "model/brief.h"

/* False, with a reason that can be told to the model, if the reply changes nothing or does not fit the code. */
bool edits_read(Arena *arena, const Task *task, const Brief *brief, const char *reply, Patch *out, Error *err);

/* The rest is for the files of this folder. */
typedef struct {
    const SourceFile *source;
    Str text;
} Draft;
typedef LIST(Draft) Drafts;

/* replacing.c: false if the lines that it searches for are not there. `focus` chooses among several places. */
bool replace_lines(Arena *arena, Str *text, size_t focus, const Replacement *replacement);
/* A line, with its indentation moved by some columns, and made of tabs if `like` is. */
Str line_shifted(Arena *arena, Str line, long columns, Str like);
long indent_columns(Str line);

/* rewriting.c: puts each definition in the listings in the place of its namesake in the files that were shown. */
Drafts rewrite_definitions(Arena *arena, const Task *task, const Excerpts *shown, const StrList *listings);
