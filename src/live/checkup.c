#include "live/checkup.h"

#include "base/path.h"
#include "base/proc.h"
#include "live/launch.h"
#include "probe/message.h"
#include "store/store.h"

#include <errno.h>
#include <unistd.h>

enum { SELFTEST_TIMEOUT_S = 60 };

static void add_pass(Arena *arena, Checkup *checkup, const char *name, const char *detail) {
    LIST_PUSH(arena, &checkup->checks, (CheckResult){name, detail, true});
}

static void add_failure(Arena *arena, Checkup *checkup, const char *name, const Error *err) {
    const char *detail = str_format(arena, "%s%s%s", err->text, err->hint[0] ? "; " : "", err->hint);
    LIST_PUSH(arena, &checkup->checks, (CheckResult){name, detail, false});
}

static bool check_store(Arena *arena, const char *folder, Error *err) {
    const char *written = path_exists(folder) ? folder : path_folder(arena, folder);
    if (access(written, W_OK | X_OK) != 0) {
        error_record(err, errno, "cannot write in '%s'", written);
        return error_hint(err, "heals will work but will not be kept, unless --store names another folder");
    }
    if (!store_exists(arena, folder))
        return true;
    Store *store = NULL;
    bool ok = store_open(arena, folder, &store, err) && store_verify(store, err);
    store_close(store);
    return ok;
}

/* Gives the path of the self-test. */
static const char *attach_runtime(Arena *arena, const Language *language, Settings settings, Error *err) {
    Installation installation;
    if (!launch_find_installation(arena, &installation, err))
        return NULL;
    const char *selftest = path_join(arena, installation.runtimes, language->live->selftest);
    if (!path_is_file(selftest)) {
        error_record(err, 0, "'%s' is missing; build or install darn again", selftest);
        return NULL;
    }
    settings.engine = installation.engine;
    Languages languages = {.items = &language, .count = 1};
    return launch_attach(arena, &languages, installation.runtimes, &settings, err) ? selftest : NULL;
}

static bool read_selftest(Arena *arena, Str output, Checkup *checkup) {
    json_t *report = json_loadb(output.data, output.len, JSON_ALLOW_NUL, NULL);
    const json_t *checks = json_object_get(report, "checks");
    size_t count = json_array_size(checks);
    checkup->interpreter = message_text(arena, report, "interpreter", NULL);
    for (size_t i = 0; i < count; i++) {
        const json_t *check = json_array_get(checks, i);
        CheckResult result = {
            .name = message_text(arena, check, "name", "?"),
            .detail = message_text(arena, check, "detail", ""),
            .ok = json_is_true(json_object_get(check, "ok")),
        };
        LIST_PUSH(arena, &checkup->checks, result);
    }
    json_decref(report);
    return count > 0;
}

static bool run_selftest(Arena *arena, const char *const *command, Checkup *checkup, Error *err) {
    ProcResult result;
    if (!proc_run(arena, command, SELFTEST_TIMEOUT_S * 1000, &result, err))
        return error_hint(err, "name the interpreter, as in: darn doctor -- /path/to/it");
    if (result.end == PROC_TIMED_OUT)
        return error_set(err, "'%s' did not finish the self-test in %d s", command[0], SELFTEST_TIMEOUT_S);
    if (result.end == PROC_SIGNALED)
        return error_set(err, "'%s' died of signal %d in the self-test", command[0], result.code);
    if (!read_selftest(arena, result.output, checkup))
        return error_set(err, "'%s' gave no report from the self-test (exit status %d)", command[0], result.code);
    return true;
}

static const char *const *selftest_command(Arena *arena, const Language *language, const Strings *interpreter,
                                           const char *selftest) {
    Strings command = {0};
    for (size_t i = 0; i < interpreter->count; i++)
        LIST_PUSH(arena, &command, interpreter->items[i]);
    if (command.count == 0)
        LIST_PUSH(arena, &command, language->live->interpreter);
    LIST_PUSH(arena, &command, selftest);
    LIST_PUSH(arena, &command, NULL);
    return command.items;
}

Checkup checkup_run(Arena *arena, const Language *language, const Settings *settings, const Strings *interpreter) {
    Checkup checkup = {0};
    Error err;
    const char *folder = settings_store_folder(arena, settings);
    if (check_store(arena, folder, &err))
        add_pass(arena, &checkup, "store", folder);
    else
        add_failure(arena, &checkup, "store", &err);

    const char *selftest = attach_runtime(arena, language, *settings, &err);
    if (!selftest) {
        add_failure(arena, &checkup, "runtime", &err);
        return checkup;
    }
    add_pass(arena, &checkup, "runtime", path_folder(arena, selftest));
    if (!run_selftest(arena, selftest_command(arena, language, interpreter, selftest), &checkup, &err))
        add_failure(arena, &checkup, "interpreter", &err);
    return checkup;
}

bool checkup_passed(const Checkup *checkup) {
    for (size_t i = 0; i < checkup->checks.count; i++)
        if (!checkup->checks.items[i].ok)
            return false;
    return true;
}
