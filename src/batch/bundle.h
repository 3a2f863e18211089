/* bundle.h: the files of one submission, in memory. */
#pragma once

#include "batch/submission.h"

#include <sys/types.h>

typedef struct {
    const char *name;
    mode_t kind; /* S_IFREG, S_IFDIR or S_IFLNK */
    bool is_executable;
    Str bytes; /* a link's are its target */
} BundledFile;

typedef struct {
    LIST(BundledFile) files;
    size_t links_left_out;
    bool has_submodules; /* which are left out too */
} Bundle;

/* One that is not trusted has tight limits on its size, and loses its symbolic links. */
bool bundle_read(Arena *arena, const Submission *submission, bool is_trusted, Bundle *out, Error *err);
/* The teacher's own. A link to a file counts as that file. */
bool bundle_read_tests(Arena *arena, const char *folder, Bundle *out, Error *err);

/* Without its own tests, and without whatever stands where a file of `tests` is to go. */
Bundle bundle_make_way(Arena *arena, const Bundle *bundle, const Bundle *tests);
/* Makes the folder if need be. Nothing is written through a link. */
bool bundle_lay(const Bundle *bundle, const char *folder, Error *err);

/* It shows an accident, and not an attack. */
uint64_t bundle_hash(uint64_t hash, const Bundle *bundle);
bool bundles_equal(const Bundle *a, const Bundle *b);
