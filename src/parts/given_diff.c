#include "parts/given_diff.h"

#include "base/file.h"
#include "source/diff_import.h"

bool given_diff_load(Arena *arena, const Project *project, const GivenDiff *given, Patch *out, Error *err) {
    Str text = given->text;
    if (given->path && !file_read(arena, given->path, &text, err))
        return false;
    return diff_import(arena, project, given->folder, text, out, err);
}
