/* diff.h: unified diffs: writing a patch as one, and reading one back onto a text. */
#pragma once

#include "base/error.h"
#include "source/patch.h"

enum { DIFF_USUAL_CONTEXT = 3 };

/* In the form that `git apply` takes at the project's root, with `context` unchanged lines around each change. */
Str diff_write(Arena *arena, const Patch *patch, size_t context);

typedef struct {
    char mark;         /* ' ', '-' or '+' */
    Str text;          /* without its line end */
    bool unterminated; /* it ends a file that has no final newline */
} DiffLine;

typedef struct {
    size_t start; /* how many old lines precede it, by its header */
    LIST(DiffLine) lines;
} Hunk;

typedef struct {
    const char *old_name, *new_name; /* as written, with any a/ and b/ */
    LIST(Hunk) hunks;
} FileDiff;
typedef LIST(FileDiff) Diff;

/* Reads the output of `git diff`, `diff -u` or difflib, borrowing from `text`. It fails if nothing is changed, and
 * if a file is made, removed, renamed or binary. */
bool diff_read(Arena *arena, Str text, Diff *out, Error *err);

/* The edits that make the change in `source`. A hunk may have moved, but all of its lines must match, apart from
 * line ends and a byte order mark: those stay as the source has them. */
bool diff_locate(Arena *arena, const FileDiff *diff, Str source, Edits *out, Error *err);
