#include "locate/stack.h"

#include "source/units.h"

#include <string.h>

/* A fix is in a caller much less often than in the frame that raised. */
static const double CALLER_DISCOUNT = 0.5;
/* Where the project refuses an input on purpose, the caller that passed it is nearly as suspect. */
static const double REFUSER_DISCOUNT = 0.9;

/* Recursion puts one place on the stack many times. */
static bool seen_before(const Frame *frames, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (frames[i].span.start == frames[index].span.start && frames[i].line == frames[index].line &&
            strcmp(frames[i].file, frames[index].file) == 0)
            return true;
    return false;
}

/* The frames of a test's crash may have only a line. */
static Suspect suspect_at(Arena *arena, const Task *task, const Frame *frame, double score) {
    Suspect suspect = {frame->file, frame->span, score, frame, frame->line, NULL};
    const SourceFile *source = task->evidence->sources.count ? shelf_get(task->shelf, frame->file) : NULL;
    Nodes units = source ? units_on_line(arena, source, frame->line) : (Nodes){0};
    if (units.count)
        suspect.span = units.items[0]->span;
    suspect.reason =
        frame == task->evidence->frames.items ? "a test crashes or is stopped here" : "it is on the stack of a crash";
    return suspect;
}

static bool locate(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err) {
    (void)trials, (void)err;
    const Frame *frames = task->evidence->frames.items;
    double score = 1;
    for (size_t i = 0; i < task->evidence->frames.count; i++) {
        if (seen_before(frames, i))
            continue;
        LIST_PUSH(arena, out, suspect_at(arena, task, &frames[i], score));
        bool only_refused = i == 0 && task->evidence->exception && task->evidence->exception->deliberate;
        score *= only_refused ? REFUSER_DISCOUNT : CALLER_DISCOUNT;
    }
    return true;
}

const Locator locator_stack = {.name = "stack", .needs = EVIDENCE_FRAMES, .weight = 0.25, .locate = locate};
