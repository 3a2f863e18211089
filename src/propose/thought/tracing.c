/* The story of the likeliest suspect's first call in a failing test, for the prompts. */
#include "base/clock.h"
#include "harness/scratchpad.h"
#include "propose/thought/thinking.h"
#include "source/units.h"

enum { MOST_RUN_MS = 20000, SHARE_OF_THE_TIME = 20, MOST_STORY_BYTES = 2500, MOST_SUSPECTS = 3 };

static const char *command_for(Arena *arena, const Task *task, const Suspect *suspect) {
    const SourceFile *source = shelf_get(task->shelf, suspect->file);
    const Node *function =
        source ? function_around(node_at(source->root, span_trimmed(source->text, suspect->span))) : NULL;
    return function ? str_format(arena, "step-into %s:%s", suspect->file, unit_element(arena, function)) : NULL;
}

/* A session begins at the first test that failed. */
static const char *story_of_a_suspect(Scratchpad *pad, const Task *task, const Suspects *suspects, int64_t deadline) {
    for (size_t i = 0; i < MIN(suspects->count, MOST_SUSPECTS); i++) {
        const char *command = command_for(pad->arena, task, &suspects->items[i]);
        const char *answer = NULL;
        Error ignored;
        if (command && scratchpad_ask(pad, str_from(command), deadline, &answer, &ignored) &&
            str_starts(str_from(answer), str_format(pad->arena, "%s:", suspects->items[i].file)) &&
            str_contains(str_from(answer), str_from("\n")))
            return answer;
    }
    return NULL;
}

const char *trace_of_suspect(Arena *arena, const Task *task, const Suspects *suspects) {
    const Evidence *evidence = task->evidence;
    if (!task->plan || !task->language->live || task->model->settings->values != VALUES_ALL ||
        !evidence->failures.count || evidence->diagnostics.count || task->plan->build)
        return NULL;
    Debuggee debuggee = {.command = task->plan->command,
                         .input = evidence->failures.items[0].input,
                         .limit_ms = MIN(MOST_RUN_MS, clock_left_ms(task->model->deadline) / SHARE_OF_THE_TIME + 1),
                         .most_bytes = MOST_STORY_BYTES};
    Scratchpad pad;
    const char *answer = NULL;
    Error ignored;
    bool is_open = scratchpad_open(arena, task->project, task->plan, task->language, &pad, &ignored) &&
                   scratchpad_trace(&pad, &debuggee, &answer, &ignored);
    answer = is_open ? story_of_a_suspect(&pad, task, suspects, clock_now_ms() + debuggee.limit_ms) : NULL;
    scratchpad_close(&pad);
    return answer ? str_format(arena, "One call in the failing run, each statement with what it did:\n%s\n", answer)
                  : NULL;
}
