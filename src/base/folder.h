/* folder.h: whole trees of files. Symbolic links are never followed. */
#pragma once

#include "base/error.h"

#include <sys/stat.h>

typedef struct {
    const char *name; /* relative to the folder that was listed */
    struct stat status;
    bool is_closed; /* a folder that was not entered */
} FolderEntry;
typedef LIST(FolderEntry) FolderEntries;

/* Sorted by name within each folder, and each folder before what it holds. It fails beyond `most` entries. */
bool folder_list(Arena *arena, const char *folder, bool (*may_enter)(Arena *arena, const char *path), size_t most,
                 FolderEntries *out, Error *err);
/* Those at its top. What cannot be read counts as empty. */
Strings folder_names(Arena *arena, const char *folder);
/* For `may_enter`. */
bool folder_always_enter(Arena *arena, const char *path);
bool folder_never_enter(Arena *arena, const char *path);

/* Makes the entry under `to` as it is under `from`, with its mode and time. A folder is made empty, and what is
 * neither a file, a folder nor a link is passed over. */
bool folder_copy_entry(Arena *arena, const char *from, const char *to, const FolderEntry *entry, Error *err);

/* Makes or replaces a file, keeping its mode. Whoever else writes in `folder` cannot steer this out of it. */
bool folder_put_file(Arena *arena, const char *folder, const char *name, Str bytes, Error *err);

void folder_remove(const char *folder);
