/* path.h: file names. Results live in the arena, or are part of an argument. */
#pragma once

#include "base/error.h"

/* `name` itself if it is absolute. */
const char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_folder(Arena *arena, const char *path);
const char *path_base(const char *path);

/* Absolute and free of symbolic links; NULL, with errno set, if it does not exist. */
const char *path_resolve(Arena *arena, const char *path);
/* The same for a file that is yet to be made: only its folder must exist. */
const char *path_resolve_new(Arena *arena, const char *path);

/* These take resolved paths. A folder is within itself. */
bool path_within(const char *path, const char *folder);
const char *path_relative(Arena *arena, const char *path, const char *folder);

bool path_exists(const char *path);
bool path_is_file(const char *path);
bool path_is_folder(const char *path);

/* darn's own executable, or NULL. */
const char *path_of_self(Arena *arena, Error *err);
/* The file that execvp would run, or NULL. */
const char *path_find_program(Arena *arena, const char *name);
