/* patch.h: the one patch type: byte-range edits over one or more files. */
#pragma once

#include "source/edit.h"

typedef struct {
    const char *file; /* relative to the project's root */
    Str before;       /* the text that the edits refer to; borrowed */
    Edits edits;
} FilePatch;
typedef LIST(FilePatch) Patch;

Str patch_after(Arena *arena, const FilePatch *part);

/* Adds the change from one text to another, unless they are equal. It borrows both. */
void patch_add_change(Arena *arena, Patch *patch, const char *file, Str before, Str after);

/* The part that changes `file`, or NULL. */
const FilePatch *patch_find(const Patch *patch, const char *file);

/* Equal for patches that make the same of the same texts, however their edits are cut or their files ordered. */
Str patch_key(Arena *arena, const Patch *patch);

/* Bytes removed and inserted. */
size_t patch_size(const Patch *patch);
