/* diff_import.h: a diff from outside, as a patch on the project's files. */
#pragma once

#include "source/patch.h"
#include "source/project.h"

/* The patch is against the files on disk. Names are tried with and without a/ and b/, from the root and then from
 * `folder`. It fails if the diff does not apply, or touches a file that may not be patched. */
bool diff_import(Arena *arena, const Project *project, const char *folder, Str text, Patch *out, Error *err);
