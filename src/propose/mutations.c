#include "propose/mutations.h"

#include "base/interrupt.h"
#include "propose/clauses.h"
#include "propose/mutations/borrowing.h"
#include "propose/mutations/families.h"
#include "propose/mutations/scope.h"
#include "source/nodes.h"

#include <math.h>

enum { MOST_SUSPECTS = 1000, MOST_UNIT_NODES = 400, MOST_IN_A_ROUND = 60000 };
static const double LEAST_WEIGHT = 0.002;
/* A place's weight is this power of its score. Many faults are in code that passing tests run too, so it is low. */
static const double SHARPNESS = 1.2;

static const struct {
    const char *name;
    void (*mutate)(const Spot *spot);
    MutationRange range;
    const char *mistake;
} families[] = {
    {"operator", mutate_operators, MUTATE_IN_ALL_WAYS, "an operator is wrong, or what it works on"},
    {"precedence", mutate_precedence, MUTATE_IN_ALL_WAYS, "the operations are not grouped as they should be"},
    {"off-by-one", mutate_bounds, MUTATE_IN_ALL_WAYS, "a value is off by one"},
    {"literal", mutate_literals, MUTATE_IN_ALL_WAYS, "a constant is wrong"},
    {"text", mutate_texts, MUTATE_IN_ALL_WAYS, "a text is wrong"},
    {"name", mutate_names, MUTATE_IN_ALL_WAYS, "the wrong variable or member is used"},
    {"expression", mutate_expressions, MUTATE_IN_ALL_WAYS, "a value is not the right one"},
    {"call", mutate_calls, MUTATE_IN_ALL_WAYS, "a call is wrong: what it calls, or what it passes"},
    {"condition", mutate_conditions, MUTATE_IN_ALL_WAYS, "a condition does not ask the right thing"},
    {"declaration", mutate_declarations, MUTATE_IN_ALL_WAYS, "a declaration is wrong: its type, or its first value"},
    {"idiom", mutate_by_idiom, MUTATE_IN_ALL_WAYS, "an operation does not do what it seems to do"},
    {"flow", mutate_flow, MUTATE_IN_ALL_WAYS, "the code branches, loops or leaves in the wrong way"},
    {"guard", mutate_by_guarding, MUTATE_IN_ALL_WAYS, "a special case is not handled"},
    {"insert", mutate_by_inserting, MUTATE_IN_ALL_WAYS, "a step is missing"},
    {"move", mutate_by_moving, MUTATE_IN_ALL_WAYS, "a statement is in the wrong place"},
    {"delete", mutate_by_deleting, MUTATE_WHOLE_STATEMENTS, "a statement should not be there"},
    {"borrow", mutate_by_borrowing, MUTATE_WHOLE_STATEMENTS, "a step or a condition is missing or wrong"},
    {"disable", mutate_by_disabling, MUTATE_BY_DISABLING, "some code should not run"},
    {"precondition", mutate_by_precondition, MUTATE_CONDITIONS, "a step should be taken only in some cases"},
};

/* How far one unit has been worked. */
typedef struct {
    const Node *unit;
    double first_weight;
    double least; /* all changes with this prior or more have been proposed */
} Progress;

struct Mutator {
    Pantry pantry;
    Program *program; /* for a language of clauses, whose families take the place of those above */
    MutationRange range;
    Map progress; /* by the bytes of a unit's address */
    bool has_begun;
};

Mutator *mutator_create(Arena *arena, const Task *task, MutationRange range) {
    Mutator *mutator = ARENA_NEW(arena, Mutator, 1);
    mutator->pantry = (Pantry){.arena = arena, .task = task};
    mutator->range = range;
    if (task->language->idioms->clauses) {
        mutator->program = program_read(arena, task);
        return mutator;
    }
    types_index_sightings(&mutator->pantry);
    borrowing_stock_corpus(&mutator->pantry);
    return mutator;
}

static Progress *progress_at(Mutator *mutator, const Node *unit, double weight) {
    Arena *arena = mutator->pantry.arena;
    Progress *known = map_find(&mutator->progress, (Str){(const char *)&unit, sizeof unit});
    if (known)
        return known;
    Progress *fresh = ARENA_NEW(arena, Progress, 1);
    *fresh = (Progress){unit, weight, INFINITY};
    *map_slot(arena, &mutator->progress, (Str){(const char *)&fresh->unit, sizeof unit}) = fresh;
    return fresh;
}

static bool is_worth_changing(const Node *unit) {
    return unit && !is_docstring(unit) && unit->kind != NODE_IMPORT && unit->kind != NODE_ERROR &&
           unit->kind != NODE_CLASS;
}

/* The narrow ranges have families that no other needs. */
static bool takes_family(MutationRange range, const Spot *spot, MutationRange of_family) {
    bool is_general = of_family == MUTATE_IN_ALL_WAYS || of_family == MUTATE_WHOLE_STATEMENTS;
    return range == MUTATE_IN_ALL_WAYS || spot->confines ? is_general : of_family == range;
}

static void work_on(Mutator *mutator, Spot spot) {
    Arena scratch = {0};
    spot.arena = &scratch;
    spot.function = function_around(spot.unit);
    spot.confines = mutator->range == MUTATE_CONDITIONS ? node_child(spot.unit, ROLE_CONDITION) : NULL;
    if (unit_nodes(&scratch, spot.unit).count <= MOST_UNIT_NODES) {
        scope_survey(&spot);
        for (size_t i = 0; i < COUNT(families); i++) {
            spot.family = families[i].name;
            spot.mistake = families[i].mistake;
            if (takes_family(mutator->range, &spot, families[i].range))
                families[i].mutate(&spot);
        }
    }
    arena_release(&scratch);
}

static Spot spot_at(Pantry *pantry, const SourceFile *source, const Node *unit, const Demand *demand) {
    const Task *task = pantry->task;
    return (Spot){.pantry = pantry,
                  .spelling = task->language->spelling,
                  .idioms = task->language->idioms,
                  .source = source,
                  .globals = globals_of(task->shelf, source, &task->evidence->sources),
                  .facts = task->typing.of ? task->typing.of(task->typing.self, source->name) : NULL,
                  .unit = unit,
                  .least = demand->least,
                  .most = demand->most,
                  .prior_weight = demand->prior_weight,
                  .urgent_weight = demand->urgent_weight,
                  .out = demand->out};
}

static void stock(Mutator *mutator, const Suspects *suspects) {
    const Task *task = mutator->pantry.task;
    for (size_t i = 0; i < suspects->count && i < MOST_SUSPECTS; i++) {
        const SourceFile *source = shelf_get(task->shelf, suspects->items[i].file);
        const Globals *globals = source ? globals_of(task->shelf, source, &task->evidence->sources) : NULL;
        for (size_t j = 0; globals && j < globals->files.count; j++)
            borrowing_stock(&mutator->pantry, globals->files.items[j]);
    }
}

double suspect_weight(const Suspects *suspects, size_t index) {
    return MAX(pow(suspects->items[index].score / suspects->items[0].score, SHARPNESS), LEAST_WEIGHT);
}

/* A patch is ranked by the first evidence alone, since the patches that pass are what later evidence is made of. */
void mutator_propose(Mutator *mutator, const Round *round, Candidates *out) {
    Pantry *pantry = &mutator->pantry;
    const Task *task = pantry->task;
    const Suspects *suspects = &round->suspects;
    if (!mutator->has_begun && !mutator->program)
        stock(mutator, suspects);
    mutator->has_begun = true;
    for (size_t i = 0; i < suspects->count && i < MOST_SUSPECTS && !interrupt_is_pending(); i++) {
        const Suspect *suspect = &suspects->items[i];
        const SourceFile *source = shelf_get(task->shelf, suspect->file);
        const Node *unit = source ? unit_of(node_at(source->root, suspect->span)) : NULL;
        if (!is_worth_changing(unit) || suspect->score <= 0)
            continue;
        double weight = suspect_weight(suspects, i);
        Progress *progress = progress_at(mutator, unit, weight);
        weight = MAX(weight, progress->first_weight);
        double least = round->floor / weight;
        if (least >= MIN(progress->least, 1) || out->count > MOST_IN_A_ROUND)
            continue;
        Demand demand = {least, progress->least, progress->first_weight, weight, out};
        if (mutator->program)
            clauses_mutate(mutator->program, unit, mutator->range, &demand);
        else
            work_on(mutator, spot_at(pantry, source, unit, &demand));
        progress->least = least;
    }
}
