#include "propose/genetic.h"

#include "propose/breeding.h"
#include "propose/mutations.h"

typedef struct {
    Breeder breeder;
    Mutator *mutator;
} Memory;

static bool propose(Arena *arena, const Task *task, const Round *round, Candidates *out, Error *err) {
    (void)err;
    if (task_has_only_a_crash(task)) /* no patch is fitter than another, until one passes */
        return true;
    if (task->evidence->diagnostics.count)
        return true;
    Memory *memory = *round->memory;
    if (!memory) {
        memory = ARENA_NEW(arena, Memory, 1);
        *memory = (Memory){{.arena = arena}, mutator_create(arena, task, MUTATE_WHOLE_STATEMENTS)};
        *round->memory = memory;
    }
    breeding_propose(&memory->breeder, round, out);
    mutator_propose(memory->mutator, round, out);
    return true;
}

const Generator generator_genetic = {
    .name = "genetic", .needs = EVIDENCE_SOURCES | EVIDENCE_FAILURE, .propose = propose};
