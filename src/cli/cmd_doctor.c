#include "batch/errand.h"
#include "cli/command.h"
#include "cli/model_flags.h"
#include "cli/registry.h"
#include "live/checkup.h"
#include "live/criu.h"
#include "nn/matrix.h"
#include "report/json.h"
#include "report/page.h"
#include "suite/readiness.h"

/* For each command that needs more than darn itself, by its name. */
typedef LIST(CheckResult) Needs;

static Needs check_needs(Arena *arena) {
    Needs needs = {0};
    Error err;
    Criu criu = criu_find(arena);
    LIST_PUSH(arena, &needs, (CheckResult){"suspend", criu.detail, criu.is_ready});
    bool ok = matrix_load(&err);
    LIST_PUSH(arena, &needs, (CheckResult){"train", str_format(arena, "%s", ok ? "OpenBLAS" : err.text), ok});
    ok = errand_can_confine(arena, &err);
    const char *detail = ok ? "code that is not trusted can be confined" : err.text;
    LIST_PUSH(arena, &needs, (CheckResult){"batch", str_format(arena, "%s", detail), ok});
    return needs;
}

static json_t *languages_json(Arena *arena, const Readiness *readiness) {
    const Languages *languages = &registry_parts()->languages;
    json_t *list = json_array();
    for (size_t i = 0; i < languages->count; i++)
        json_array_append_new(list, json_pack("{s:s, s:b, s:o, s:o}", "name", languages->items[i]->name, "ready",
                                              readiness[i].is_ready, "version", json_text(arena, readiness[i].version),
                                              "detail", json_text(arena, readiness[i].detail)));
    return list;
}

static void print_json(Arena *arena, const Checkup *checkup, const Readiness *readiness, const Needs *needs) {
    json_t *checks = json_array();
    for (size_t i = 0; i < checkup->checks.count; i++) {
        const CheckResult *check = &checkup->checks.items[i];
        json_array_append_new(checks, json_pack("{s:o, s:b, s:o}", "name", json_text(arena, check->name), "ok",
                                                check->ok, "detail", json_text(arena, check->detail)));
    }
    json_t *object = json_pack("{s:s, s:o, s:b, s:o, s:o}", "version", DARN_VERSION, "interpreter",
                               json_text(arena, checkup->interpreter), "ok", checkup_passed(checkup), "checks", checks,
                               "languages", languages_json(arena, readiness));
    for (const CheckResult *need = needs->items; need < needs->items + needs->count; need++)
        json_object_set_new(object, need->name,
                            json_pack("{s:b, s:o}", "ready", need->ok, "detail", json_text(arena, need->detail)));
    report_json_print(object);
}

static void print_text(Arena *arena, const Checkup *checkup, const Readiness *readiness, const Needs *needs) {
    Buf page = {.arena = arena};
    page_line(&page, "darn %s with %s", DARN_VERSION, checkup->interpreter ? checkup->interpreter : "no interpreter");
    for (size_t i = 0; i < checkup->checks.count; i++) {
        const CheckResult *check = &checkup->checks.items[i];
        page_line(&page, "  %-6s  %s%s%s", check->ok ? "ok" : "FAILED", check->name, check->detail[0] ? ": " : "",
                  check->detail);
    }
    page_line(&page, "languages for darn fix");
    const Languages *languages = &registry_parts()->languages;
    for (size_t i = 0; i < languages->count; i++)
        page_line(&page, "  %-6s  %s: %s", readiness[i].is_ready ? "ready" : "no", languages->items[i]->name,
                  readiness[i].detail);
    for (const CheckResult *need = needs->items; need < needs->items + needs->count; need++) {
        page_line(&page, "for darn %s", need->name);
        page_line(&page, "  %-6s  %s", need->ok ? "ready" : "no", need->detail);
    }
    page_print(&page, stdout);
}

/* It sends nothing, so it cannot tell whether a server knows the name or takes the key. */
static CheckResult check_model(Arena *arena, Options *options) {
    const char *warning = NULL;
    Error err;
    if (!model_flags_finish(arena, options, &warning, &err))
        return (CheckResult){"model", str_format(arena, "%s", err.text), false};
    return (CheckResult){"model", warning ? warning : "its settings are complete; it was not asked", !warning};
}

/* Nobody needs every language or command, so one that is missing fails no check. */
static Status run(Arena *arena, Options *options) {
    const Languages *languages = &registry_parts()->languages;
    Readiness *readiness = ARENA_NEW(arena, Readiness, languages->count);
    for (size_t i = 0; i < languages->count; i++)
        readiness[i] = readiness_of(arena, languages->items[i]);
    Checkup checkup = checkup_run(arena, registry_live_language(), &options->settings, &options->operands);
    if (options->settings.model.spec)
        LIST_PUSH(arena, &checkup.checks, check_model(arena, options));
    Needs needs = check_needs(arena);
    if (options->json)
        print_json(arena, &checkup, readiness, &needs);
    else
        print_text(arena, &checkup, readiness, &needs);
    return checkup_passed(&checkup) ? STATUS_FOUND : STATUS_NOT_FOUND;
}

const Command cmd_doctor = {
    .name = "doctor",
    .usage = "[-- PYTHON]",
    .summary = "check what works on this machine",
    .flags = FLAGS_DOCTOR | FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_COMMAND,
    .failure = STATUS_ERROR,
    .run = run,
};
