#include "propose/crashes.h"

#include "base/map.h"
#include "propose/crashes/families.h"
#include "propose/crashes/focus.h"
#include "propose/crashes/hazard.h"

enum { MAX_SUSPECTS = 8 };

/* A throw under a test of its own was written for just this input; one in an `else` may have met it by oversight. */
static const double WEIGHT_IF_FORESEEN = 0.4;

/* Whether a family's patches change only what the old code raised on. A guard's do so only if its test is exactly why
 * the operation raises: a callee or an operator may have coped with such a value at other times. */
typedef enum { CONFINED_NEVER, CONFINED_IF_EXACT, CONFINED_ALWAYS } Confinement;

static const struct {
    const char *name;
    void (*propose)(const Site *site);
    Confinement confinement;
    bool suits_callers; /* it belongs in a caller nearly as often as where the exception was raised */
} families[] = {
    {"lookup", family_lookup, CONFINED_NEVER, false},
    {"near-key", family_near_key, CONFINED_NEVER, false},
    {"slice", family_slice, CONFINED_ALWAYS, false},
    {"guard-condition", family_guard_condition, CONFINED_IF_EXACT, false},
    {"guard-value", family_guard_value, CONFINED_IF_EXACT, false},
    {"guard-return", family_guard_return, CONFINED_IF_EXACT, false},
    {"guard-continue", family_guard_continue, CONFINED_IF_EXACT, false},
    {"guard-skip", family_guard_skip, CONFINED_IF_EXACT, false},
    {"guard-assign", family_guard_assign, CONFINED_IF_EXACT, false},
    {"or-default", family_or_default, CONFINED_NEVER, false},
    {"origin", family_origin, CONFINED_NEVER, false},
    {"optional-argument", family_optional_argument, CONFINED_ALWAYS, false},
    {"member-default", family_member_default, CONFINED_ALWAYS, false},
    {"unpack", family_unpack, CONFINED_NEVER, false},
    {"widen-catch", family_widen_catch, CONFINED_ALWAYS, true},
    {"narrow-catch", family_narrow_catch, CONFINED_ALWAYS, false},
    {"convert", family_convert, CONFINED_NEVER, false},
    {"pass-through", family_pass_through, CONFINED_IF_EXACT, false},
    {"arrays", family_arrays, CONFINED_NEVER, false},
    {"initialise", family_initialise, CONFINED_ALWAYS, false},
    {"near-name", family_near_name, CONFINED_IF_EXACT, false},
    {"pass-keyword", family_pass_keyword, CONFINED_NEVER, true},
    {"small-edit", family_small_edit, CONFINED_NEVER, false},
    {"relax-check", family_relax_check, CONFINED_NEVER, false},
};

static void try_families(Site site, double score) {
    for (size_t i = 0; i < COUNT(families); i++) {
        Confinement confinement = families[i].confinement;
        site.family = families[i].name;
        site.confined = confinement == CONFINED_ALWAYS || (confinement == CONFINED_IF_EXACT && hazard_is_exact(&site));
        site.weight = families[i].suits_callers ? (1 + score) / 2 : score;
        families[i].propose(&site);
    }
}

static void note_culprits(const Site *site, Values *culprits) {
    Nodes suspects = hazard_mistyped_operands(site);
    Hazards hazards = hazards_at(site);
    for (size_t i = 0; i < hazards.count; i++)
        LIST_PUSH(site->arena, &suspects, hazards.items[i].subject);
    for (size_t i = 0; i < suspects.count; i++)
        if (site_value(site, suspects.items[i]))
            LIST_PUSH(site->arena, culprits, site_value(site, suspects.items[i]));
}

static void try_suspect(Site site, const Suspect *suspect, Values *culprits) {
    Nodes operations = focus_operations(&site, suspect->span);
    for (size_t i = 0; i < operations.count; i++) {
        double score = suspect->score;
        site.focus = operations.items[i];
        site.statement = focus_statement(site.focus);
        site.function = focus_function(site.focus);
        if (site.focus->kind == NODE_THROW && focus_branching(site.focus)) {
            site.statement = focus_branching(site.focus);
            score *= site.focus->parent->parent->kind == NODE_ELSE ? 1 : WEIGHT_IF_FORESEEN;
        }
        try_families(site, score);
        if (!site.is_caller)
            note_culprits(&site, culprits);
    }
}

static Fault fault_at(const Task *task, bool is_caller) {
    const Exception *exception = task->evidence->exception;
    if (exception->deliberate && !is_caller)
        return (Fault){FAULT_REFUSED, str_from(""), VALUE_OBJECT};
    return task->language->spelling->classify(exception);
}

bool crashes_propose(Arena *arena, const Task *task, const Suspects *suspects, Candidates *out, Error *err) {
    Values culprits = {0};
    for (size_t i = 0; i < suspects->count && i < MAX_SUSPECTS; i++) {
        const Suspect *suspect = &suspects->items[i];
        const SourceFile *source = shelf_get(task->shelf, suspect->file);
        if (!source)
            return error_set(err, "'%s' cannot be read, or is too large for a source", suspect->file);
        bool is_caller = suspect->frame && suspect->frame != task->evidence->frames.items;
        Site site = {
            .arena = arena,
            .spelling = task->language->spelling,
            .evidence = task->evidence,
            .fault = fault_at(task, is_caller),
            .is_caller = is_caller,
            .culprits = culprits,
            .frame = suspect->frame,
            .file = suspect->file,
            .source = source->text,
            .root = source->root,
            .out = out,
        };
        try_suspect(site, suspect, &culprits);
    }
    return true;
}
