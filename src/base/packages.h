/* packages.h: whether a file is part of a Python package, by its path alone. The engine and the runtime must agree. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static inline bool package_begins_at(const char *path, const char *end) {
    char marker[PATH_MAX + sizeof "/__init__.py"];
    (void)snprintf(marker, sizeof marker, "%.*s/__init__.py", (int)(end - path), path);
    return access(marker, F_OK) == 0;
}

/* What follows `/a/b` at `text`, for the name `a.b`; or NULL. */
static inline const char *package_skip_name(const char *text, const char *name) {
    for (text++; *name; name++, text++)
        if (*text != (*name == '.' ? '/' : *name))
            return NULL;
    return text;
}

/* `path` is resolved, and `name` is dotted. A folder that merely has the package's name does not count. */
static inline bool package_holds(const char *name, const char *path) {
    static const char installed[] = "-packages/";
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *rest = package_skip_name(slash, name);
        if (!rest || (rest[0] != '/' && strcmp(rest, ".py") != 0) || strstr(rest, installed))
            continue;
        size_t back = strlen(installed) - 1;
        if ((size_t)(slash - path) >= back && strncmp(slash - back, installed, back) == 0)
            return true;
        if (!package_begins_at(path, slash) && (rest[0] != '/' || package_begins_at(path, rest)))
            return true;
    }
    return false;
}
