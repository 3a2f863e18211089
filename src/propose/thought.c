#include "propose/thought.h"

#include "propose/thought/thinking.h"

enum { WITNESSES = 2 };

/* It has a turn only while no patch has been taken, so whatever it gave before was not convincing. */
static bool take_next_step(Thinking *thinking, Candidates *out) {
    const ModelSettings *settings = thinking->task->model->settings;
    if (!thinking->has_asked) {
        thinking->has_asked = true;
        thinking->task->model->trace = trace_of_suspect(thinking->arena, thinking->task, thinking->suspects);
        think_directly(thinking, 1, out);
    } else if (!thinking->has_tree && !settings->skips_tree) {
        thinking->has_tree = true;
        think_in_stages(thinking, out);
    } else if (!thinking->has_survivor && thinking->retries < MOST_RETRIES && !settings->is_dry_run) {
        thinking->retries++;
        if (settings->skips_tree)
            think_directly(thinking, 1, out);
        else
            think_in_stages(thinking, out);
    } else if (thinking->has_passer && !thinking->has_witnesses) {
        thinking->has_witnesses = true;
        think_directly(thinking, WITNESSES, out);
    } else {
        return false;
    }
    return true;
}

static bool take_step_for_report(Thinking *thinking, Candidates *out) {
    if (!thinking->has_asked) {
        thinking->has_asked = true;
        think_widely(thinking, out);
    } else if (!thinking->has_survivor && thinking->retries < MOST_RETRIES && feedback_text(thinking)[0]) {
        thinking->retries++;
        think_directly(thinking, 1, out);
    } else {
        return false;
    }
    return true;
}

static bool propose(Arena *arena, const Task *task, const Round *round, Candidates *out, Error *err) {
    (void)err;
    if (!*round->memory)
        *round->memory = ARENA_NEW(arena, Thinking, 1);
    Thinking *thinking = *round->memory;
    thinking->arena = arena;
    thinking->task = task;
    thinking->suspects = &round->suspects;
    if (!task->model->is_spent)
        feedback_review(thinking, round);
    if (task->report)
        *round->is_done = !take_step_for_report(thinking, out);
    else
        *round->is_done = task->model->is_spent || !take_next_step(thinking, out);
    return true;
}

const Generator generator_model = {.name = "model", .propose = propose, .asks_model = true};
