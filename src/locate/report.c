#include "locate/report.h"

#include "source/units.h"

static bool locate(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err) {
    (void)trials, (void)err;
    for (size_t i = 0; task->report && i < task->report->suspects.count; i++) {
        Suspect suspect = task->report->suspects.items[i];
        const SourceFile *source =
            language_has_file(task->language, suspect.file) ? shelf_get(task->shelf, suspect.file) : NULL;
        Nodes units = source ? units_on_line(arena, source, suspect.line) : (Nodes){0};
        if (units.count == 0)
            continue;
        suspect.span = units.items[0]->span;
        LIST_PUSH(arena, out, suspect);
    }
    return true;
}

const Locator locator_report = {.name = "report", .weight = 0.3, .locate = locate};
