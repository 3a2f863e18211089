#include "propose/guesses.h"

#include "source/nodes.h"

static const double PRIOR = 0.4;
/* Any model can stop a crash by ignoring it, and its samples readily agree on that. This is too low for two to be sure
 * together. */
static const double PRIOR_OF_HUSHING = 0.2;

static bool gives_up(const Node *statement) {
    if (!statement)
        return false;
    const Node *assignment = assignment_in(statement);
    const Node *value = assignment ? node_child(assignment, ROLE_RIGHT) : node_first(statement);
    bool is_constant = !value || is_literal(value);
    return statement->kind == NODE_NOTHING || ((assignment || statement->kind == NODE_RETURN) && is_constant);
}

/* Skips, and handlers that end in a constant. */
static size_t count_hushes(const SourceFile *source) {
    size_t count = 0;
    for (const Node *node = source->root; node < node_end(source->root); node++)
        count += node->kind == NODE_CONTINUE || (node->kind == NODE_CATCH && gives_up(last_child(last_child(node))));
    return count;
}

/* Tests would tell a skip that is wrong, and a crash cannot. */
Candidate guess_from_patch(Arena *arena, const Task *task, const Patch *patch) {
    Candidate guess = {.patch = *patch, .prior = PRIOR, .is_guess = true};
    for (size_t i = 0; task->language->live && i < patch->count; i++) {
        const FilePatch *part = &patch->items[i];
        const SourceFile *before = shelf_get(task->shelf, part->file);
        const SourceFile *after = source_parse(arena, task->shelf->grammar, part->file, patch_after(arena, part));
        if (!guess.alarm)
            guess.alarm = task->language->live->alarm(arena, before, after);
        if (task_is_live(task) && count_hushes(after) > count_hushes(before))
            guess.prior = PRIOR_OF_HUSHING;
    }
    return guess;
}

bool guess_is_rejected(const Task *task, const Trial *trial) {
    return verdict_refutes(&trial->verdict) || trial->is_ruled_out || (trial->candidate.alarm && task_is_live(task));
}

static const char *reason_with_values(Arena *arena, const Judge *judge, const Trial *trial) {
    const Verdict *verdict = &trial->verdict;
    const Counterexample *example = verdict->counterexample;
    if (example)
        return str_format(arena, "It breaks an input that worked: %s gave %s, and with the patch gives %s",
                          example->input, example->old, example->new);
    if (verdict->tests.broken && (trial->refusal || !judge->account))
        return str_format(arena, "It was rejected because %s.", trial->refusal ? trial->refusal : verdict->detail);
    const char *account = judge->account ? judge->account(judge->self, arena, trial) : NULL;
    if (account || !verdict->detail)
        return account;
    return str_format(arena, "The program still fails with it: %s", verdict->detail);
}

const char *guess_reason_against(Arena *arena, const Task *task, const Judge *judge, const Trial *trial) {
    if (trial->candidate.alarm && task_is_live(task))
        return str_format(arena, "It adds %s, which is not allowed.", trial->candidate.alarm);
    bool shows_values = task->model->settings->values == VALUES_ALL;
    const char *reason = shows_values ? reason_with_values(arena, judge, trial) : NULL;
    if (reason)
        return reason;
    bool does_harm = trial->verdict.counterexample || trial->verdict.tests.broken;
    return does_harm ? "It breaks an input that worked." : "The program still fails with it.";
}
