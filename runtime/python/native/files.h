/* files.h: a fork's private view of its descriptors and of the files that it writes.
 * Everything here is safe in a signal handler, and reports failure as a negated error number. */
#pragma once

#include <stdbool.h>

typedef enum {
    FILE_OWN,       /* opened in this fork */
    FILE_INHERITED, /* a file of the program's, opened again at the same offset */
    FILE_STREAM,    /* a pipe, socket or terminal of the program's: /dev/null stands in for it */
    FILE_HIDDEN     /* darn's channel, or the copy of a file: the program must not use it */
} FileKind;

/* Cuts every descriptor but `channel` off from the parent. */
bool files_isolate(int channel);

FileKind files_kind(long fd);
void files_set_kind(long fd, FileKind kind);

/* Before the first write to an inherited file, swaps it for a copy. */
bool files_make_writable(int fd);

/* A file that is opened for writing is copied to memory, and later opens of its name get the copy. */
long files_open(int folder, const char *path, int flags);
/* Really, or as a private copy. */
bool files_exist(int folder, const char *path);
