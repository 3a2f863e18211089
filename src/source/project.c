#include "source/project.h"

#include "base/file.h"
#include "base/packages.h"
#include "base/path.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>

static const char *const test_globs[] = {"test",     "tests",     "test.*",     "tests.*", "test_*.*",
                                         "*_test.*", "*_tests.*", "conftest.*", "*.plt"};
/* Maven's layout says outright what is not a test. */
static const char *const java_test_globs[] = {"*Test.java",      "*Tests.java", "*TestCase.java",
                                              "Test[A-Z]*.java", "*_TEST.java", "*[a-z]IT.java"};

const char *project_find_root(Arena *arena, const char *folder) {
    for (const char *above = folder;; above = path_folder(arena, above)) {
        if (path_exists(path_join(arena, above, ".git")))
            return above;
        if (strcmp(above, "/") == 0)
            return folder;
    }
}

static bool is_included_by(const char *include, const char *path) {
    return include[0] == '/' ? path_within(path, include) : package_holds(include, path);
}

bool project_owns(const Project *project, const char *path) {
    for (size_t i = 0; i < project->includes.count; i++)
        if (is_included_by(project->includes.items[i], path))
            return true;
    return path_within(path, project->root);
}

/* A glob matches the file or a folder above it, by its whole name from the root or by its last part. */
static bool glob_matches(Arena *arena, const char *glob, const char *file) {
    Str pattern = str_from(glob);
    if (str_starts(pattern, "./"))
        pattern = str_skip(pattern, 2);
    if (str_ends(pattern, "/"))
        pattern.len--;
    glob = str_copy(arena, pattern).data;
    for (; strcmp(file, ".") != 0 && strcmp(file, "/") != 0; file = path_folder(arena, file))
        if (fnmatch(glob, file, 0) == 0 || fnmatch(glob, path_base(file), 0) == 0)
            return true;
    return false;
}

bool project_file_is_test(Arena *arena, const char *file) {
    for (size_t i = 0; i < COUNT(java_test_globs) && !strstr(file, "src/main/"); i++)
        if (fnmatch(java_test_globs[i], path_base(file), 0) == 0)
            return true;
    for (Str rest = str_from(file); rest.len;) {
        const char *part = str_copy(arena, str_cut(&rest, '/')).data;
        for (size_t i = 0; i < COUNT(test_globs); i++)
            if (fnmatch(test_globs[i], part, 0) == 0)
                return true;
    }
    return false;
}

/* NULL if none does. */
static const char *exclude_matching(Arena *arena, const Project *project, const char *file, const char *path) {
    for (size_t i = 0; i < project->excludes.count; i++) {
        const char *glob = project->excludes.items[i];
        if (glob_matches(arena, glob, glob[0] == '/' ? path : file))
            return glob;
    }
    return NULL;
}

bool project_shuns(Arena *arena, const Project *project, const char *file) {
    return project_file_is_test(arena, file) ||
           exclude_matching(arena, project, file, path_join(arena, project->root, file));
}

bool project_may_patch(Arena *arena, const Project *project, const char *file, Error *err) {
    const char *path = path_resolve(arena, path_join(arena, project->root, file));
    if (!path)
        return error_errno(err, errno, "cannot find '%s'", file);
    if (!project_owns(project, path))
        return error_set(err, "'%s' is outside the project and every --include", file);
    if (project_file_is_test(arena, file))
        return error_set(err, "'%s' is a test, and tests are never patched", file);
    const char *glob = exclude_matching(arena, project, file, path);
    return !glob || error_set(err, "'%s' matches --exclude=%s", file, glob);
}

bool project_read_disk(Arena *arena, const Project *project, const char *file, Str *out, Error *err) {
    return file_read(arena, path_join(arena, project->root, file), out, err);
}

const SourceText *texts_find(const SourceTexts *texts, const char *file) {
    for (size_t i = 0; i < texts->count; i++)
        if (strcmp(texts->items[i].file, file) == 0)
            return &texts->items[i];
    return NULL;
}

SourceTexts texts_with(Arena *arena, const SourceTexts *texts, SourceText text) {
    SourceTexts all = {0};
    for (size_t i = 0; i < texts->count; i++)
        if (strcmp(texts->items[i].file, text.file) != 0)
            LIST_PUSH(arena, &all, texts->items[i]);
    LIST_PUSH(arena, &all, text);
    return all;
}

bool project_read_current(Arena *arena, const Project *project, const char *file, Str *out, Error *err) {
    const SourceText *patched = texts_find(&project->patched, file);
    if (patched) {
        *out = patched->text;
        return true;
    }
    return project_read_disk(arena, project, file, out, err);
}
