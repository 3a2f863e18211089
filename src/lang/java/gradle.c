/* Gradle writes to its home, which the sandbox makes read-only. So each lane has a home of its own, which borrows the
 * user's downloads and settings. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "harness/lane.h"
#include "lang/java/java.h"

enum { MOST_ENTRIES = 10000 };

static const char *users_home(Arena *arena) {
    const char *named = getenv("GRADLE_USER_HOME");
    const char *home = getenv("HOME");
    if (named)
        return path_resolve(arena, named);
    return home ? path_resolve(arena, path_join(arena, home, ".gradle")) : NULL;
}

/* Gradle will say so if it needs what could not be borrowed. */
static bool borrow(Arena *arena, const char *users, const char *own, const char *name) {
    const char *target = path_join(arena, users, name);
    return path_exists(target) && symlink(target, path_join(arena, own, name)) == 0;
}

/* The wrapper keeps each Gradle in dists/NAME/HASH/, beside a file that it locks. */
static bool is_above_a_distribution(Arena *arena, const char *path) {
    const char *grandparent = path_folder(arena, path_folder(arena, path));
    return !str_is(str_from(path_base(path_folder(arena, grandparent))), "dists");
}

static void borrow_distributions(Arena *arena, const char *users_wrapper, const char *own_wrapper) {
    FolderEntries entries;
    Error ignored;
    if (!folder_list(arena, users_wrapper, is_above_a_distribution, MOST_ENTRIES, &entries, &ignored))
        return;
    mkdir(own_wrapper, S_IRWXU);
    for (const FolderEntry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        if (S_ISDIR(entry->status.st_mode) &&
            is_above_a_distribution(arena, path_join(arena, users_wrapper, entry->name)))
            mkdir(path_join(arena, own_wrapper, entry->name), S_IRWXU);
        else if (!str_ends(str_from(entry->name), ".lck"))
            borrow(arena, users_wrapper, own_wrapper, entry->name);
    }
}

Strings java_furnish_for_gradle(Arena *arena, const Lane *lane) {
    const char *own = path_join(arena, lane->sandbox.post, "gradle");
    const char *users = users_home(arena);
    Strings variables = {0};
    if (mkdir(own, S_IRWXU) != 0)
        return variables;
    LIST_PUSH(arena, &variables, str_format(arena, "GRADLE_USER_HOME=%s", own));
    if (!users)
        return variables;
    static const char *const settings[] = {"gradle.properties", "init.gradle", "init.gradle.kts", "init.d", "jdks"};
    for (size_t i = 0; i < COUNT(settings); i++)
        borrow(arena, users, own, settings[i]);
    borrow_distributions(arena, path_join(arena, users, "wrapper"), path_join(arena, own, "wrapper"));
    if (path_is_folder(path_join(arena, users, "caches/modules-2")) && !getenv("GRADLE_RO_DEP_CACHE"))
        LIST_PUSH(arena, &variables, str_format(arena, "GRADLE_RO_DEP_CACHE=%s/caches", users));
    return variables;
}
