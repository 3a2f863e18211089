#include "base/path.h"
#include "cli/batch_flags.h"
#include "cli/hooked.h"
#include "cli/judging.h"
#include "cli/testing.h"
#include "cli/values.h"
#include "report/page.h"

typedef enum { ACTION_INSTALL, ACTION_REMOVE, ACTION_RUN, ACTION_COUNT } HookAction;
static const char *const action_names[ACTION_COUNT] = {"install", "remove", "run"};

static bool take_action(Arena *arena, Options *options, HookAction *out, Error *err) {
    int action = 0;
    if (!read_choice(arena, action_names, ACTION_COUNT,
                     options->operands_before_dashes ? options->operands.items[0] : "", &action, err))
        return error_hint(err, "as in: darn hook install -- python3 -m pytest");
    if (options->operands_before_dashes > 1)
        return error_set(err, "unexpected argument '%s'; the command comes after '--'", options->operands.items[1]);
    options->operands = (Strings){options->operands.items + 1, options->operands.count - 1, 0};
    *out = (HookAction)action;
    return true;
}

/* A clone's commits are its user's own. A server's are anyone's, and their author must learn nothing of the tests. */
static bool settle_options(Arena *arena, Options *options, const Repository *repository, Error *err) {
    BatchOptions *batch = &options->batch;
    if (!flags_has(options, "on"))
        batch->hook = repository->is_bare ? HOOK_RECEIVE : HOOK_COMMIT;
    bool is_server = batch->hook == HOOK_RECEIVE;
    if (repository->is_bare && !is_server)
        return error_set(err, "a bare repository has only --on=receive");
    if (batch->blocks && batch->hook != HOOK_PUSH)
        return error_set(err, "--block is only for --on=push");
    if (!flags_has(options, "hint") && (is_server || batch->tests))
        options->hint = HINT_WHY;
    if (is_server && options->hint == HINT_FIX)
        return error_set(err,
                         "a patch may quote a hidden test or --corpus, so a server gives only --hint=where or why");
    if (!flags_has(options, "trusted"))
        batch->is_trusted = !is_server;
    if (is_server && !batch->out)
        batch->out = path_join(arena, repository->git_folder, "darn-results.jsonl");
    return testing_check(arena, options, err);
}

static bool install(Arena *arena, Options *options, const Repository *repository, Error *err) {
    static const char *const own[] = {"on", "block", NULL};
    HookKind kind = options->batch.hook;
    Terms terms;
    const char *engine = path_of_self(arena, err);
    if (!engine)
        return false;
    if (!judging_terms(arena, options, &terms, err))
        return false;
    const char *first[] = {engine, "hook", "run", str_format(arena, "--on=%s", hook_events[kind])};
    Strings flags = batch_flags_words(arena, options, own);
    LIST_PUSH(arena, &flags, "--");
    Strings words = {0};
    strings_add_all(arena, &words, &(Strings){first, COUNT(first), 0});
    strings_add_all(arena, &words, &flags);
    strings_add_all(arena, &words, &options->operands);
    if (!hook_install(arena, repository, kind, &words, options->batch.blocks, err))
        return false;
    Buf page = {.arena = arena};
    page_line(&page, "installed %s", path_join(arena, repository->hooks, hook_files[kind]));
    page_field(&page, "results", options->batch.out);
    if (kind == HOOK_RECEIVE && !options->batch.tests &&
        (!options->tests.suite.plan.cases || options->batch.cases_within))
        page_field(&page, "note", "each push brings its own tests; --tests=DIR takes them from a folder of yours");
    page_print(&page, stdout);
    return true;
}

static Status uninstall(Arena *arena, const Options *options, const Repository *repository, Error *err) {
    Buf page = {.arena = arena};
    for (int kind = 0; kind < HOOK_COUNT; kind++) {
        bool is_meant = !flags_has(options, "on") || options->batch.hook == (HookKind)kind;
        if (!is_meant || !hook_is_installed(arena, repository, (HookKind)kind))
            continue;
        if (!hook_remove(arena, repository, (HookKind)kind, err))
            return STATUS_ERROR;
        page_line(&page, "removed darn from %s", path_join(arena, repository->hooks, hook_files[kind]));
    }
    page_print(&page, stdout);
    if (page.len)
        return STATUS_FOUND;
    error_record(err, 0, "this repository has no hook of darn's");
    return STATUS_NOT_FOUND;
}

static Status run(Arena *arena, Options *options) {
    HookAction action = ACTION_RUN;
    Repository repository;
    Error err;
    Status status = STATUS_ERROR;
    if (take_action(arena, options, &action, &err) && repository_find(arena, &repository, &err)) {
        if (action == ACTION_REMOVE)
            status = uninstall(arena, options, &repository, &err);
        else if (!settle_options(arena, options, &repository, &err))
            status = STATUS_ERROR;
        else if (action == ACTION_RUN)
            return hooked_run(arena, options, &repository);
        else if (install(arena, options, &repository, &err))
            status = STATUS_FOUND;
    }
    if (status != STATUS_FOUND)
        page_print_error(&err, NULL);
    return status;
}

static Actions actions(Arena *arena) {
    (void)arena;
    static Action all[] = {
        {"install", "-- COMMAND...", "judge each commit or push with these flags and this command"},
        {"remove", "", "take the hook out, and put back the one that was there"},
        {"run", "-- COMMAND...", "judge HEAD now, as the hook would"},
    };
    return (Actions){all, COUNT(all), COUNT(all)};
}

const Command cmd_hook = {
    .name = "hook",
    .usage = "ACTION",
    .summary = "give a hint or a repair at each commit or push",
    .flags = FLAGS_HOOK | FLAGS_SUBMISSIONS | FLAGS_TESTS | FLAGS_FIX | FLAGS_STORE,
    .operands = TAKES_PATHS,
    .failure = STATUS_ERROR,
    .run = run,
    .actions = actions,
};
