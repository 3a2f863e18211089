#include "cli/command.h"
#include "cli/registry.h"
#include "live/checkup.h"
#include "report/json.h"
#include "report/page.h"

static void print_json(Arena *arena, const Checkup *checkup) {
    json_t *checks = json_array();
    for (size_t i = 0; i < checkup->checks.count; i++) {
        const CheckResult *check = &checkup->checks.items[i];
        json_array_append_new(checks, json_pack("{s:o, s:b, s:o}", "name", report_json_text(arena, check->name), "ok",
                                                check->ok, "detail", report_json_text(arena, check->detail)));
    }
    report_json_print(json_pack("{s:s, s:o, s:b, s:o}", "version", DARN_VERSION, "interpreter",
                                report_json_text(arena, checkup->interpreter), "ok", checkup_passed(checkup), "checks",
                                checks));
}

static void print_text(Arena *arena, const Checkup *checkup) {
    Buf page = {.arena = arena};
    page_line(&page, "darn %s with %s", DARN_VERSION, checkup->interpreter ? checkup->interpreter : "no interpreter");
    for (size_t i = 0; i < checkup->checks.count; i++) {
        const CheckResult *check = &checkup->checks.items[i];
        page_line(&page, "  %-6s  %s%s%s", check->ok ? "ok" : "FAILED", check->name, check->detail[0] ? ": " : "",
                  check->detail);
    }
    page_print(&page, stdout);
}

static const Language *live_language(void) {
    const Language **language = registry_parts()->languages.items;
    while (!(*language)->live)
        language++;
    return *language;
}

static Status run(Arena *arena, Options *options) {
    Checkup checkup = checkup_run(arena, live_language(), &options->settings, &options->operands);
    if (options->json)
        print_json(arena, &checkup);
    else
        print_text(arena, &checkup);
    return checkup_passed(&checkup) ? STATUS_FOUND : STATUS_NOT_FOUND;
}

const Command cmd_doctor = {
    .name = "doctor",
    .usage = "[-- PYTHON]",
    .summary = "check what works on this machine",
    .flags = FLAGS_STORE | FLAGS_JSON,
    .operands = TAKES_COMMAND,
    .failure = STATUS_ERROR,
    .run = run,
};
