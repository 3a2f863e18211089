/* project.h: the user's files: which are theirs, which may be patched, and what they hold now.
 * A `file` is named relative to the root; a `path` is absolute and resolved. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *file;
    Str text;
} SourceText;
typedef LIST(SourceText) SourceTexts;
/* NULL if there is none for the file. */
const SourceText *texts_find(const SourceTexts *texts, const char *file);
/* A new list, with this text in place of any other for its file. */
SourceTexts texts_with(Arena *arena, const SourceTexts *texts, SourceText text);

typedef struct {
    const char *root;
    Strings includes;    /* paths, and names of packages, that count as the project's own */
    Strings excludes;    /* globs */
    SourceTexts patched; /* texts that a running program has in place of those on disk */
} Project;

/* The git work tree that encloses the resolved `folder`, or else the folder. */
const char *project_find_root(Arena *arena, const char *folder);

bool project_owns(const Project *project, const char *path);
/* By its name alone. */
bool project_file_is_test(Arena *arena, const char *file);
/* Whether it is a test or is excluded, by its name alone. */
bool project_shuns(Arena *arena, const Project *project, const char *file);
/* False, with the reason, for a test, an excluded file, or one that is not the project's. */
bool project_may_patch(Arena *arena, const Project *project, const char *file, Error *err);

bool project_read_disk(Arena *arena, const Project *project, const char *file, Str *out, Error *err);
/* The text that is in force: patched if it has been, else as on disk. */
bool project_read_current(Arena *arena, const Project *project, const char *file, Str *out, Error *err);
