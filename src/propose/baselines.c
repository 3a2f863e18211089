#include "propose/baselines.h"

#include "propose/mutations.h"

static void mutate_within(MutationRange range, Arena *arena, const Task *task, const Round *round, Candidates *out) {
    if (task->language->idioms->clauses)
        task_note(arena, task, "'disabling' and 'conditions' have nothing to try in a language of clauses");
    if (task->evidence->diagnostics.count || task->language->idioms->clauses)
        return;
    if (!*round->memory)
        *round->memory = mutator_create(arena, task, range);
    mutator_propose(*round->memory, round, out);
}

static bool propose_disabling(Arena *arena, const Task *task, const Round *round, Candidates *out, Error *err) {
    (void)err;
    mutate_within(MUTATE_BY_DISABLING, arena, task, round, out);
    return true;
}

static bool propose_conditions(Arena *arena, const Task *task, const Round *round, Candidates *out, Error *err) {
    (void)err;
    mutate_within(MUTATE_CONDITIONS, arena, task, round, out);
    return true;
}

const Generator generator_disabling = {.name = "disabling",
                                       .needs = EVIDENCE_SOURCES | EVIDENCE_FAILURE,
                                       .propose = propose_disabling,
                                       .only_by_name = true};
const Generator generator_conditions = {.name = "conditions",
                                        .needs = EVIDENCE_SOURCES | EVIDENCE_FAILURE,
                                        .propose = propose_conditions,
                                        .only_by_name = true};
