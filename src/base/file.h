/* file.h: whole files. A file is replaced atomically, through any symbolic link, keeping its mode. */
#pragma once

#include "base/error.h"

/* Reads to the end, so a pipe serves too. A NUL follows the bytes. */
bool file_read(Arena *arena, const char *path, Str *out, Error *err);
/* The same, with a limit of the caller's own. */
bool file_read_large(Arena *arena, const char *path, size_t most_mib, Str *out, Error *err);
bool file_replace(Arena *arena, const char *path, Str bytes, Error *err);

/* For more than should be held in memory. Both of these are false with errno set. */
typedef struct {
    void *self;
    bool (*write)(void *self, int fd);
} FileWriter;
bool file_write_all(int fd, Str bytes);
bool file_replace_by(Arena *arena, const char *path, FileWriter writer, Error *err);

/* A descriptor at the start of these bytes, for a child's input; -1 with errno set. */
int file_in_memory(Str bytes);

typedef struct {
    const char *path;
    Str before, after;
} FileUpdate;

#define FILE_LEFT_CHANGED "was changed and could not be put back"
/* Replaces all of the files or none: every new text is on disk before the first rename, and a failed rename puts
 * `before` back into those already done. If that fails too, the error says so in those words. */
bool file_replace_all(Arena *arena, const FileUpdate *updates, size_t count, Error *err);

/* Waits for an advisory lock on a folder, which closing the result releases. -1 where there are no such locks. */
int file_lock_folder(const char *folder);
