/* A bug report, and the example that each language makes of its code. */
#include "cli/registry.h"
#include "fuzz.h"
#include "issue/report.h"

void fuzz(Arena *arena, Str input) {
    Report report;
    if (!report_parse(arena, input, &report, &(Error){0}))
        return;
    require(report.text && report.opening, "a report has its texts");
    Project project = {.root = "/nonexistent"};
    TestPlan plan = {.project = &project, .command = (const char *const[]){NULL}, .folder = ".", .runtimes = "."};
    const Languages *languages = &registry_parts()->languages;
    for (size_t i = 0; i < languages->count; i++)
        if (languages->items[i]->grammar)
            languages->items[i]->example(arena, &plan, &report.blocks, input.len % 2, &(Example){0});
}
