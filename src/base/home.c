#include "base/home.h"

#include "base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_is_private(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

static const char *state_folder(Arena *arena) {
    const char *named = getenv("XDG_STATE_HOME");
    if (named && named[0] == '/')
        return path_join(arena, named, "darn");
    const char *home = getenv("HOME");
    return home && home[0] == '/' ? path_join(arena, home, ".local/state/darn") : NULL;
}

const char *home_folder(Arena *arena, const char *name, Error *err) {
    const char *state = state_folder(arena);
    if (!state) {
        error_record(err, 0, "neither XDG_STATE_HOME nor HOME names a folder");
        return NULL;
    }
    const char *const folders[] = {state, path_join(arena, state, name)};
    for (size_t i = 0; i < COUNT(folders); i++) {
        if (path_exists(folders[i]) && !path_is_private(folders[i])) {
            error_record(err, 0, "another user can write to '%s'", folders[i]);
            return NULL;
        }
    }
    return folders[1];
}

static bool make_with_parents(Arena *arena, const char *folder) {
    if (path_is_folder(folder))
        return true;
    return make_with_parents(arena, path_folder(arena, folder)) && (mkdir(folder, 0700) == 0 || errno == EEXIST);
}

const char *home_make_folder(Arena *arena, const char *name, Error *err) {
    const char *folder = home_folder(arena, name, err);
    if (folder && !make_with_parents(arena, folder)) {
        error_record(err, errno, "cannot make '%s'", folder);
        return NULL;
    }
    return folder ? home_folder(arena, name, err) : NULL;
}
