#include "base/path.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_join(Arena *arena, const char *folder, const char *name) {
    if (name[0] == '/')
        return name;
    return str_format(arena, "%s%s%s", folder, str_ends(str_from(folder), "/") ? "" : "/", name);
}

const char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : str_copy(arena, (Str){path, (size_t)(slash - path)}).data;
}

const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_resolve(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? str_copy(arena, str_from(resolved)).data : NULL;
}

const char *path_resolve_new(Arena *arena, const char *path) {
    const char *resolved = path_resolve(arena, path);
    if (resolved || errno != ENOENT)
        return resolved;

    char target[PATH_MAX] = {0};
    bool dangling_link = readlink(path, target, sizeof target - 1) > 0;
    const char *folder = path_resolve(arena, path_folder(arena, path));
    if (!folder)
        return NULL;
    if (dangling_link)
        return path_resolve_new(arena, str_format(arena, "%s", path_join(arena, folder, target)));
    return path_join(arena, folder, path_base(path));
}

bool path_within(const char *path, const char *folder) {
    size_t len = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, len) == 0 && (path[len] == '/' || path[len] == '\0');
}

const char *path_relative(Arena *arena, const char *path, const char *folder) {
    Buf relative = {.arena = arena};
    for (; !path_within(path, folder); folder = path_folder(arena, folder))
        buf_add_text(&relative, "../");
    const char *rest = path + strlen(folder);
    buf_add_text(&relative, rest[0] == '/' ? rest + 1 : rest);
    return buf_str(&relative).data;
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_program(const char *path) {
    return path_is_file(path) && access(path, X_OK) == 0;
}

const char *path_find_program(Arena *arena, const char *name) {
    if (strchr(name, '/'))
        return is_program(name) ? name : NULL;
    const char *search = getenv("PATH");
    /* The added colon keeps a last empty entry, which means the current folder. */
    Str rest = str_from(str_format(arena, "%s:", search ? search : "/bin:/usr/bin"));
    while (rest.len) {
        Str folder = str_cut(&rest, ':');
        const char *path = folder.len ? str_format(arena, "%.*s/%s", STR_ARGS(folder), name) : name;
        if (is_program(path))
            return path;
    }
    return NULL;
}

const char *path_of_self(Arena *arena, Error *err) {
    const char *path = path_resolve(arena, "/proc/self/exe");
    if (!path)
        error_record(err, errno, "cannot find darn's own executable through /proc/self/exe");
    return path;
}
