#include "locate/spectrum.h"

#include "base/path.h"
#include "source/globals.h"
#include "source/nodes.h"
#include "source/units.h"

#include <ctype.h>
#include <math.h>

/* Code that ran before a failing test may have left it bad state. */
static const double SHARE_OF_AN_EARLIER_RUN = 0.1;
/* A constant, a macro or a default runs at no line of its own, and is nearly as suspect as what uses it. */
static const double INHERITED = 0.9;
static const double INHERITED_BY_A_HEADER = 0.7;

typedef struct {
    double failed, passed;         /* the tests that ran the line */
    double all_failed, all_passed; /* and all that there are */
} Counts;
typedef double Formula(Counts counts);

static double ochiai(Counts n) {
    return n.failed / sqrt(n.all_failed * (n.failed + n.passed));
}

static double tarantula(Counts n) {
    double failing = n.failed / n.all_failed;
    double passing = n.all_passed > 0 ? n.passed / n.all_passed : 0;
    return failing / (failing + passing) * MIN(n.failed, 1);
}

/* With the exponent 2. It has no upper limit, so it is mapped onto 0 to 1 in a way that keeps its order. */
static double dstar(Counts n) {
    double squared = n.failed * n.failed;
    return squared / (squared + n.passed + n.all_failed - n.failed);
}

typedef struct {
    Arena *arena;
    const Task *task;
    Suspects *out;
    Map positions; /* from a unit's place to its Suspect's position, plus 1 */
    Nodes units;   /* one for each suspect */
} Ranking;

static void suspect(Ranking *ranking, const SourceFile *source, const Node *unit, double score, const char *reason) {
    Arena *arena = ranking->arena;
    void **slot = map_slot(arena, &ranking->positions, str_from(str_format(arena, "%p", (const void *)unit)));
    Suspect fresh = {.file = source->name, .span = unit->span, .score = score, .reason = reason};
    if (!*slot) {
        LIST_PUSH(arena, ranking->out, fresh);
        LIST_PUSH(arena, &ranking->units, unit);
        *slot = (void *)ranking->out->count;
    } else if (score > ranking->out->items[(size_t)*slot - 1].score) {
        ranking->out->items[(size_t)*slot - 1] = fresh;
    }
}

/* What sets a name in a class's body. Only a field that is declared can be named by itself. */
static const Node *class_constant(Arena *arena, const Node *body, const Node *name) {
    bool is_member = name->role == ROLE_NAME && name->parent->kind == NODE_MEMBER;
    for (const Node *unit = node_first(body); unit; unit = node_next(unit)) {
        bool may_be_meant =
            unit->kind == NODE_DECLARATION ? is_member || is_variable(name) : unit->kind == NODE_STATEMENT && is_member;
        Nodes names = may_be_meant ? unit_defines(arena, unit) : (Nodes){0};
        for (size_t i = 0; i < names.count; i++)
            if (str_equal(names.items[i]->text, name->text))
                return unit;
        const Node *inner = unit->kind == NODE_SECTION ? class_constant(arena, unit, name) : NULL;
        if (inner)
            return inner;
    }
    return NULL;
}

/* As in `Limits.MOST`, where a file is named after its class. */
static const SourceFile *file_of_owner(Ranking *ranking, const Node *name) {
    const Strings *sources = &ranking->task->evidence->sources;
    const Node *owner =
        name->role == ROLE_NAME && name->parent->role != ROLE_CALLEE ? node_child(name->parent, ROLE_VALUE) : NULL;
    if (!owner || owner->kind != NODE_NAME || !isupper((unsigned char)owner->text.data[0]))
        return NULL;
    for (size_t i = 0; i < sources->count; i++) {
        Str file = str_from(path_base(sources->items[i]));
        if (str_equal(str_cut(&file, '.'), owner->text))
            return shelf_get(ranking->task->shelf, sources->items[i]);
    }
    return NULL;
}

/* In the classes around the name, or in the one that it is a member of; `source` then becomes that one's file. */
static const Node *field_meant(Ranking *ranking, const Node *name, const SourceFile **source) {
    const SourceFile *other = file_of_owner(ranking, name);
    if (other) {
        *source = other;
        return class_constant(ranking->arena, node_child(node_find(other->root, NODE_CLASS), ROLE_BODY), name);
    }
    const Node *field = NULL;
    for (const Node *owner = node_above(name, NODE_CLASS); owner && !field; owner = node_above(owner, NODE_CLASS))
        field = class_constant(ranking->arena, node_child(owner, ROLE_BODY), name);
    return field;
}

static void pass_on(Ranking *ranking, size_t index) {
    const Task *task = ranking->task;
    Suspect user = ranking->out->items[index];
    const Node *unit = ranking->units.items[index];
    const SourceFile *source = shelf_get(task->shelf, user.file);
    const Globals *globals = globals_of(task->shelf, source, &task->evidence->sources);
    const Node *function = function_around(unit);
    if (function)
        suspect(ranking, source, function, user.score * INHERITED_BY_A_HEADER,
                "it heads a function that failing tests ran");
    Nodes nodes = unit_nodes(ranking->arena, unit);
    for (size_t i = 0; i < nodes.count; i++) {
        const Node *name = nodes.items[i];
        const Global *global = name->kind == NODE_NAME ? map_find(&globals->by_name, name->text) : NULL;
        const Node *own = global ? unit_of(global->name) : NULL;
        const SourceFile *home = global ? global->source : source;
        if (!global && name->kind == NODE_NAME)
            own = field_meant(ranking, name, &home);
        if (!own || own == unit || own->kind == NODE_FUNCTION || own->kind == NODE_CLASS ||
            node_find(own, NODE_SIGNATURE))
            continue;
        double share = own->kind == NODE_TYPE_ALIAS ? INHERITED_BY_A_HEADER : INHERITED;
        suspect(ranking, home, own, user.score * share, "code that failing tests ran uses it");
    }
}

static bool rank_by(Formula *formula, Arena *arena, const Task *task, Suspects *out) {
    const Spectrum *spectrum = &task->evidence->spectrum;
    Ranking ranking = {.arena = arena, .task = task, .out = out};
    for (const Covered *line = spectrum->lines.items; line < spectrum->lines.items + spectrum->lines.count; line++) {
        const SourceFile *source = shelf_get(task->shelf, line->file);
        double failed = line->failed ? (double)line->failed : SHARE_OF_AN_EARLIER_RUN;
        double score =
            formula((Counts){failed, (double)line->passed, (double)spectrum->failed, (double)spectrum->passed});
        const char *reason = !line->failed ? "it ran before a failing test"
                                           : str_format(arena, "run by %zu of %zu failing tests and %zu of %zu passing",
                                                        line->failed, spectrum->failed, line->passed, spectrum->passed);
        Nodes units = source ? units_on_line(arena, source, line->line) : (Nodes){0};
        for (size_t i = 0; i < units.count; i++)
            suspect(&ranking, source, units.items[i], score, reason);
    }
    for (size_t i = 0; i < ranking.units.count; i++)
        pass_on(&ranking, i);
    return true;
}

static bool by_ochiai(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err) {
    (void)trials, (void)err;
    return rank_by(ochiai, arena, task, out);
}

static bool by_tarantula(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err) {
    (void)trials, (void)err;
    return rank_by(tarantula, arena, task, out);
}

static bool by_dstar(Arena *arena, const Task *task, const Trials *trials, Suspects *out, Error *err) {
    (void)trials, (void)err;
    return rank_by(dstar, arena, task, out);
}

const Locator locator_ochiai = {"ochiai", "spectrum", EVIDENCE_SPECTRUM, false, 0.6, by_ochiai, NULL};
const Locator locator_tarantula = {"tarantula", "spectrum", EVIDENCE_SPECTRUM, false, 0.15, by_tarantula, NULL};
const Locator locator_dstar = {"dstar", "spectrum", EVIDENCE_SPECTRUM, false, 0.25, by_dstar, NULL};
