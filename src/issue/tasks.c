#include "issue/tasks.h"

#include "base/file.h"
#include "base/git.h"
#include "base/path.h"
#include "base/random.h"
#include "source/lines.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>

enum { MOST_MIB = 4096, LEAST_COMMIT_DIGITS = 7 };

static bool read_task(Arena *arena, Str line, BenchTask *out, Error *err) {
    json_error_t why_not;
    json_t *object = json_loadb(line.data, line.len, JSON_ALLOW_NUL, &why_not);
    if (!object)
        return error_set(err, "it is not JSON (%s)", why_not.text);
    static const char *const keys[] = {"instance_id", "repo", "base_commit", "problem_statement"};
    Str values[COUNT(keys)];
    const char *lacking = NULL;
    for (size_t i = COUNT(keys); i-- > 0;) {
        const json_t *value = json_object_get(object, keys[i]);
        values[i] = str_copy(arena, (Str){json_string_value(value), json_string_length(value)});
        lacking = json_is_string(value) ? lacking : keys[i];
    }
    json_decref(object);
    *out = (BenchTask){values[0].data, values[1].data, values[2].data, values[3]};
    if (lacking)
        return error_set(err, "it has no text under '%s'", lacking);
    size_t digits = strspn(out->commit, "0123456789abcdef");
    return (digits >= LEAST_COMMIT_DIGITS && !out->commit[digits]) ||
           error_set(err, "its base_commit is no commit's hash");
}

bool tasks_read(Arena *arena, const char *path, BenchTasks *out, Error *err) {
    Str rest;
    if (!file_read_large(arena, path, MOST_MIB, &rest, err))
        return false;
    *out = (BenchTasks){0};
    rest = text_without_bom(rest);
    for (size_t number = 1; rest.len; number++) {
        Str line = str_trim(str_cut(&rest, '\n'));
        BenchTask task;
        if (line.len == 0)
            continue;
        if (!read_task(arena, line, &task, err))
            return error_wrap(err, "%s:%zu", path, number);
        LIST_PUSH(arena, out, task);
    }
    return out->count || error_set(err, "'%s' has no task", path);
}

/* As owner/name, as SWE-bench's owner__name, or as name alone. */
static const char *find_clone(Arena *arena, const char *repos, const char *repository) {
    Str joined = str_replace_all(arena, str_from(repository), str_from("/"), str_from("__"));
    const char *names[] = {repository, joined.data, path_base(repository)};
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *folder = path_join(arena, repos, names[i]);
        if (names[i][0] && names[i][0] != '/' && !strstr(names[i], "..") && path_is_folder(folder))
            return folder;
    }
    return NULL;
}

bool tasks_check_out(Arena *arena, const BenchTask *task, const char *repos, const char *own, const char *scratch,
                     const char **root, Error *err) {
    const char *clone = repos ? find_clone(arena, repos, task->repository) : own;
    if (!clone)
        return error_set(err, "'%s' has no clone of %s", repos, task->repository);
    *root = str_format(arena, "%s/%" PRIx64, scratch, hash_more(HASH_START, str_from(clone)));
    Str said;
    if (!path_exists(*root) &&
        !git_run(arena, scratch, GIT_WORDS("clone", "--quiet", "--shared", "--no-checkout", "--", clone, *root), &said,
                 err))
        return error_wrap(err, "cannot use '%s'", clone);
    return git_run(arena, *root, GIT_WORDS("checkout", "--quiet", "--force", "--detach", task->commit, "--"), &said,
                   err) ||
           error_wrap(err, "cannot check out %s", task->commit);
}
