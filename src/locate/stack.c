#include "locate/stack.h"

#include <string.h>

/* A fix is in a caller much less often than in the frame that raised. */
static const double CALLER_DISCOUNT = 0.5;
/* Where the project refuses an input on purpose, the caller that passed it is nearly as suspect. */
static const double REFUSER_DISCOUNT = 0.9;

/* Recursion puts one place on the stack many times. */
static bool seen_before(const Frame *frames, size_t index) {
    for (size_t i = 0; i < index; i++)
        if (frames[i].span.start == frames[index].span.start && strcmp(frames[i].file, frames[index].file) == 0)
            return true;
    return false;
}

static bool locate(Arena *arena, const Task *task, Suspects *out, Error *err) {
    (void)err;
    const Frame *frames = task->evidence->frames.items;
    double score = 1;
    for (size_t i = 0; i < task->evidence->frames.count; i++) {
        if (seen_before(frames, i))
            continue;
        LIST_PUSH(arena, out, (Suspect){frames[i].file, frames[i].span, score, &frames[i]});
        bool only_refused = i == 0 && task->evidence->exception && task->evidence->exception->deliberate;
        score *= only_refused ? REFUSER_DISCOUNT : CALLER_DISCOUNT;
    }
    return true;
}

const Locator locator_stack = {.name = "stack", .needs = EVIDENCE_FRAMES, .locate = locate};
