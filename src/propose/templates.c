#include "propose/templates.h"

#include "propose/crashes.h"
#include "propose/mutations.h"
#include "propose/syntax.h"

#include <string.h>

/* Tests say what is wanted, so a patch that only stops a crash is one guess among many. */
static const double WEIGHT_OF_CRASH_PATCHES = 0.08;
static const double WEIGHT_OF_HANDLERS = 0.005; /* they hide a fault more often than they mend one */

/* But a crash alone says nothing of that, and then nearly any change to its line stops it. */
static const double WEIGHT_OF_MUTATIONS_FOR_A_CRASH = 0.05;

typedef struct {
    Mutator *mutator; /* NULL unless there are tests that can be run */
} Memory;

static bool propose_for_crash(Arena *arena, const Task *task, const Round *round, Candidates *out, Error *err) {
    const Evidence *evidence = task->evidence;
    if (!evidence->sources.count)
        return crashes_propose(arena, task, &round->suspects, out, err);
    Suspects on_stack = {0};
    for (size_t i = 0; i < round->suspects.count; i++) {
        Suspect suspect = round->suspects.items[i];
        if (!suspect.frame)
            continue;
        suspect.score /= round->suspects.items[0].score;
        if (suspect.frame->span.end)
            suspect.span = suspect.frame->span;
        LIST_PUSH(arena, &on_stack, suspect);
    }
    bool ok = crashes_propose(arena, task, &on_stack, out, err);
    for (size_t i = 0; i < out->count; i++) {
        out->items[i].prior *= strstr(out->items[i].family, "catch") ? WEIGHT_OF_HANDLERS : WEIGHT_OF_CRASH_PATCHES;
        out->items[i].mistake = "the code can meet a value that it does not handle";
    }
    return ok;
}

static void add_live_suggestions(Arena *arena, const BugReport *report, Candidates *out) {
    for (size_t i = 0; i < report->for_crash.count; i++)
        LIST_PUSH(arena, out, report->for_crash.items[i]);
}

static bool propose(Arena *arena, const Task *task, const Round *round, Candidates *out, Error *err) {
    const Evidence *evidence = task->evidence;
    Memory *memory = *round->memory;
    bool ok = true;
    if (!memory) {
        memory = ARENA_NEW(arena, Memory, 1);
        *round->memory = memory;
        if (task->report && task->report->for_crash.count)
            add_live_suggestions(arena, task->report, out);
        else if (evidence->diagnostics.count)
            syntax_propose(arena, task, out);
        else if (evidence->sources.count)
            memory->mutator = mutator_create(arena, task, MUTATE_IN_ALL_WAYS);
        if (out->count == 0 && evidence->exception && !evidence->diagnostics.count)
            ok = propose_for_crash(arena, task, round, out, err);
    }
    size_t first_mutation = out->count;
    if (memory->mutator)
        mutator_propose(memory->mutator, round, out);
    for (size_t i = first_mutation; task_has_only_a_crash(task) && i < out->count; i++)
        out->items[i].prior *= WEIGHT_OF_MUTATIONS_FOR_A_CRASH;
    return ok;
}

const Generator generator_templates = {.name = "templates", .needs = EVIDENCE_FAILURE, .propose = propose};
