#include "live/launch.h"

#include "base/file.h"
#include "base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Linux refuses to exec with a variable of 128 KiB. */
enum { MAX_SETTINGS_BYTES = 120 * 1024 };

bool launch_find_installation(Arena *arena, Installation *out, Error *err) {
    static const char *const places[] = {"runtime", "../lib/darn/runtime"};
    out->engine = path_of_self(arena, err);
    if (!out->engine)
        return false;
    const char *folder = path_folder(arena, out->engine);
    for (size_t i = 0; i < COUNT(places); i++) {
        out->runtimes = path_resolve(arena, path_join(arena, folder, places[i]));
        if (out->runtimes)
            return true;
    }
    error_record(err, 0, "cannot find darn's runtime at %s or %s, from '%s'", places[0], places[1], folder);
    return error_hint(err, "link to the darn that was built rather than copying it, or use 'make install'");
}

bool launch_add_candidate(Arena *arena, Settings *settings, const char *folder, const char *name, Error *err) {
    GivenDiff given = {.name = name, .folder = folder, .path = path_resolve(arena, name)};
    if (!given.path || !path_is_file(given.path)) { /* a pipe can be read only now, and only once */
        given.path = NULL;
        if (!file_read(arena, name, &given.text, err))
            return error_wrap(err, "--candidate");
    }
    Patch patch;
    if (!given_diff_load(arena, &settings->project, &given, &patch, err))
        return error_wrap(err, "the candidate '%s' does not apply", name);
    LIST_PUSH(arena, &settings->given, given);
    return true;
}

const char *launch_obstacle(Arena *arena, const Languages *languages, const Project *project,
                            const char *const *command) {
    for (size_t i = 0; i < languages->count; i++) {
        const LiveSupport *live = languages->items[i]->live;
        const char *obstacle = live ? live->obstacle(arena, project, command) : NULL;
        if (obstacle)
            return obstacle;
    }
    return NULL;
}

bool launch_attach(Arena *arena, const Languages *languages, const char *runtimes, const Settings *settings,
                   Error *err) {
    const char *encoded = settings_encode(arena, settings);
    if (strlen(encoded) > MAX_SETTINGS_BYTES) {
        error_record(err, 0, "the run's settings are too large for the environment");
        return error_hint(err,
                          "give a large --candidate as a file, not through a pipe; or, if many heals are remembered, "
                          "apply some or give --no-remember");
    }
    if (setenv(SETTINGS_VARIABLE, encoded, 1) != 0)
        return error_errno(err, errno, "cannot set " SETTINGS_VARIABLE);
    for (size_t i = 0; i < languages->count; i++) {
        const LiveSupport *live = languages->items[i]->live;
        if (live && !live->attach(arena, runtimes, err))
            return false;
    }
    return true;
}
