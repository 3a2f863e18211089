#include "locate/sources.h"

#include "source/units.h"

enum { MOST_UNITS = 1000 };

static bool locate(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err) {
    (void)trials, (void)err;
    const Evidence *evidence = task->evidence;
    if (evidence->spectrum.lines.count || evidence->diagnostics.count)
        return true;
    for (size_t i = 0; i < evidence->sources.count; i++) {
        if (out->count > MOST_UNITS) {
            task_note(task->shelf->arena, task,
                      "only the first sources are tried; --exclude can leave out those that are not at fault");
            break;
        }
        const SourceFile *source = shelf_get(task->shelf, evidence->sources.items[i]);
        Nodes units = source ? units_within(arena, source->root) : (Nodes){0};
        for (size_t j = 0; j < units.count; j++)
            if (units.items[j]->kind != NODE_IMPORT)
                LIST_PUSH(arena, out,
                          (Suspect){.file = source->name,
                                    .span = units.items[j]->span,
                                    .score = function_around(units.items[j]) ? 1 : 0.7});
    }
    return true;
}

const Locator locator_sources = {"sources", NULL, EVIDENCE_SOURCES, false, 0.3, locate, NULL};
