#include "locate/diagnostics.h"

#include "source/units.h"

/* Later errors often only follow from the first. */
static const double LATER_DISCOUNT = 0.5;

static bool locate(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err) {
    (void)trials, (void)err;
    const Diagnostics *all = &task->evidence->diagnostics;
    double score = 1;
    for (const Diagnostic *said = all->items; said < all->items + all->count; said++) {
        const SourceFile *source = shelf_get(task->shelf, said->file);
        if (!source)
            continue;
        long line = MIN(said->line, (long)source->line_starts.count);
        Nodes units = units_on_line(arena, source, line);
        Span span = units.count ? units.items[0]->span : source_line_span(source, line);
        LIST_PUSH(arena, out, (Suspect){source->name, span, score, NULL, line, said->message});
        score *= LATER_DISCOUNT;
    }
    return true;
}

const Locator locator_diagnostics = {"diagnostics", NULL, EVIDENCE_DIAGNOSTICS, false, 1, locate, NULL};
