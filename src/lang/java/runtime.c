/* The runtime is shipped as source. It is compiled once, and kept in the user's cache under a hash of that source. */
#include "base/file.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/random.h"
#include "lang/java/java.h"
#include "lang/java/worker.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_FILES = 1000, TOOL_MS = 120000 };

/* Those beside the command's own `java` come first, then those of JAVA_HOME. */
static const char *find_tool(Arena *arena, const TestPlan *plan, const char *name) {
    const char *java = java_is_direct(plan) ? path_find_program(arena, plan->command[0]) : NULL;
    java = java ? path_resolve(arena, java) : NULL;
    const char *home = getenv("JAVA_HOME");
    const char *choices[] = {java ? path_join(arena, path_folder(arena, java), name) : NULL,
                             home ? str_format(arena, "%s/bin/%s", home, name) : NULL};
    for (size_t i = 0; i < COUNT(choices); i++)
        if (choices[i] && path_is_file(choices[i]))
            return choices[i];
    return path_find_program(arena, name);
}

static bool run_tool(Arena *arena, const TestPlan *plan, const char *name, const Strings *arguments, Error *err) {
    const char *tool = find_tool(arena, plan, name);
    if (!tool)
        return error_set(err, "'%s' is not on PATH (see darn doctor)", name);
    Strings words = {0};
    LIST_PUSH(arena, &words, tool);
    LIST_PUSH(arena, &words, "-J-XX:TieredStopAtLevel=1");
    for (size_t i = 0; i < arguments->count; i++)
        LIST_PUSH(arena, &words, arguments->items[i]);
    LIST_PUSH(arena, &words, NULL);
    ProcResult result;
    if (!proc_run(arena, words.items, TOOL_MS, &result, err))
        return false;
    return (result.end == PROC_EXITED && result.code == 0) ||
           error_set(err, "'%s' cannot build darn's runtime, which needs Java 11 or later", tool);
}

static Strings words_of(Arena *arena, const char *const *words) {
    Strings list = {0};
    for (; *words; words++)
        LIST_PUSH(arena, &list, *words);
    return list;
}

/* The adapters go in as source, to be compiled against each project's own JUnit. */
static bool build_jar(Arena *arena, const Bench *bench, const Strings *sources, const char *jar, Error *err) {
    const char *folder = path_join(arena, bench->plan->runtimes, "java");
    const char *classes = path_join(arena, bench->lane->folder, "runtime");
    Strings compiling =
        words_of(arena, (const char *[]){"-source", "11", "-target", "11", "-Xlint:-options", "-XDstringConcat=inline",
                                         "-proc:none", "-cp", classes, "-d", classes, NULL});
    for (size_t i = 0; i < sources->count; i++)
        if (!str_contains(str_from(sources->items[i]), str_from("/adapters/")))
            LIST_PUSH(arena, &compiling, path_join(arena, folder, sources->items[i]));
    Strings packing = words_of(arena, (const char *[]){"c0fm", jar, path_join(arena, folder, "MANIFEST.MF"), "-C",
                                                       classes, ".", "-C", folder, "darn_runtime/adapters", NULL});
    return run_tool(arena, bench->plan, "javac", &compiling, err) && run_tool(arena, bench->plan, "jar", &packing, err);
}

static bool list_sources(Arena *arena, const char *folder, Strings *sources, uint64_t *hash, Error *err) {
    FolderEntries entries;
    if (!folder_list(arena, folder, workspace_may_enter, MOST_FILES, &entries, err))
        return false;
    *hash = HASH_START;
    for (const FolderEntry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        Str text;
        if (!language_has_file(&lang_java, entry->name))
            continue;
        if (!file_read(arena, path_join(arena, folder, entry->name), &text, err))
            return false;
        *hash = hash_more(*hash, text);
        LIST_PUSH(arena, sources, entry->name);
    }
    return true;
}

/* NULL if the user has none. */
static const char *cache_folder(Arena *arena) {
    const char *base = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (!base || base[0] != '/')
        base = home && home[0] == '/' ? path_join(arena, home, ".cache") : NULL;
    if (!base)
        return NULL;
    mkdir(base, S_IRWXU);
    mkdir(path_join(arena, base, "darn"), S_IRWXU);
    return path_join(arena, base, "darn");
}

const char *java_runtime_jar(Arena *arena, const Bench *bench, Error *err) {
    Strings sources = {0};
    uint64_t hash = 0;
    if (!list_sources(arena, path_join(arena, bench->plan->runtimes, "java"), &sources, &hash, err))
        return NULL;
    const char *name = str_format(arena, "java-%016" PRIx64 ".jar", hash);
    const char *cache = cache_folder(arena);
    const char *cached = cache ? path_join(arena, cache, name) : NULL;
    if (cached && path_is_file(cached))
        return cached;
    const char *jar = path_join(arena, bench->lane->workspace->scratch.path, name);
    Str bytes;
    if (!build_jar(arena, bench, &sources, jar, err) || !file_read(arena, jar, &bytes, err))
        return NULL;
    Error ignored; /* without a cache it is built each time */
    if (cached)
        file_replace(arena, cached, bytes, &ignored);
    return jar;
}
