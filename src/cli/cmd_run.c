/* darn run: set the environment and become the program, so that its pid, signals and status are its own.
 * Only --healed-status and --checkpoint-every leave darn behind, as its parent. */
#include "base/clock.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/model_flags.h"
#include "cli/registry.h"
#include "cli/terminal.h"
#include "live/launch.h"
#include "live/patch_file.h"
#include "live/remembered.h"
#include "live/supervisor.h"
#include "report/page.h"
#include "report/summary.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static void recall_heals(Arena *arena, Settings *settings) {
    if (settings->forgets || settings->on_crash == ON_CRASH_SUGGEST)
        return;
    Remembered remembered = remembered_gather(arena, settings, registry_live_language()->grammar);
    settings->remembered = remembered.patch;
    Buf page = {.arena = arena};
    report_remembered(&page, &remembered);
    Error err;
    if (settings->patch_file && remembered.patch.count &&
        !patch_file_add(arena, settings, &remembered.patch, &(Patch){0}, &err))
        page_line(&page, "darn: %s", err.text);
    page_print(&page, stderr);
}

static bool protect(Arena *arena, Options *options, Error *err) {
    Settings *settings = &options->settings;
    const Languages *languages = &registry_parts()->languages;
    const char *obstacle = launch_obstacle(arena, languages, &settings->project, options->operands.items);
    if (obstacle) {
        Buf page = {.arena = arena};
        page_line(&page, "darn: %s, so the program runs unprotected", obstacle);
        page_print(&page, stderr);
        return true;
    }
    Installation installation;
    if (!launch_find_installation(arena, &installation, err))
        return false;
    settings->engine = installation.engine;
    settings->run_pid = getpid();
    settings->run = str_format(arena, "%ld-%" PRId64, settings->run_pid, clock_wall_ms());
    if (!flags_has(options, "on-crash") && terminal_is_attended())
        settings->on_crash = ON_CRASH_ASK;
    recall_heals(arena, settings);
    return launch_attach(arena, languages, installation.runtimes, settings, err);
}

/* A missing key is told of now, and not hours later at a crash. */
static bool prepare_model(Arena *arena, Options *options, Error *err) {
    const char *warning = NULL;
    if (!model_flags_finish(arena, options, &warning, err))
        return false;
    options->settings.budget_ms = flags_budget_ms(options, options->settings.budget_ms);
    Buf page = {.arena = arena};
    if (warning)
        page_line(&page, "darn: %s, so the model cannot be asked", warning);
    page_print(&page, stderr);
    return true;
}

static bool prepare(Arena *arena, Options *options, Error *err) {
    if (options->operands.count == 0) {
        error_record(err, 0, "there is no command to run");
        return error_hint(err, "name it after the flags, as in: darn run -- python3 job.py");
    }
    if (options->is_off)
        return unsetenv(SETTINGS_VARIABLE) == 0;
    if (!flags_read_candidates(arena, options, err) || !prepare_model(arena, options, err))
        return false;
    if (options->settings.patch_file && !patch_file_reset(arena, &options->settings, err))
        return error_wrap(err, "--patch");
    return protect(arena, options, err);
}

static Status become_program(const Options *options) {
    Error err;
    const char *program = options->operands.items[0];
    execvp(program, (char *const *)options->operands.items);

    int cause = errno;
    error_record(&err, cause, "cannot run '%s'", program);
    if (path_is_file(program))
        error_advise(&err, "if it is a script, name its interpreter first");
    page_print_error(&err, NULL);
    return cause == ENOENT ? STATUS_NO_SUCH_COMMAND : STATUS_CANNOT_EXECUTE;
}

static Status sum_up(Arena *arena, const Settings *settings, Supervised *supervised) {
    Summary summary;
    Error err;
    if (summary_gather(arena, settings, settings->run_pid, &summary, &err)) {
        Buf page = {.arena = arena};
        report_summary(&page, &summary, settings->store);
        page_print(&page, stderr);
        supervised->was_healed = supervised->was_healed || summary.heals.count > 0;
    } else if (supervised->was_healed) {
        error_prefix(&err, "cannot sum up the run");
        page_print_error(&err, NULL);
    }
    return (Status)supervisor_finish(settings, supervised);
}

static Status run(Arena *arena, Options *options) {
    Settings *settings = &options->settings;
    if (settings->checkpoint_ms && settings->healed_status == HEALED_STATUS_NONE)
        settings->healed_status = 0;
    bool stays_behind = settings->healed_status != HEALED_STATUS_NONE && !options->is_off;
    Supervised supervised = {.is_program = true};
    Error err;
    if (!prepare(arena, options, &err) || (stays_behind && !supervisor_run(settings, &supervised, &err))) {
        page_print_error(&err, "the program was not started");
        return STATUS_RUN_FAILED;
    }
    return supervised.is_program ? become_program(options) : sum_up(arena, settings, &supervised);
}

const Command cmd_run = {
    .name = "run",
    .usage = "-- COMMAND...",
    .summary = "run a program, and repair it if it crashes",
    .flags = FLAGS_RUN | FLAGS_STORE,
    .operands = TAKES_COMMAND,
    .failure = STATUS_RUN_FAILED,
    .run = run,
};
