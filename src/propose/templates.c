#include "propose/templates.h"

#include "base/map.h"
#include "propose/templates/families.h"
#include "propose/templates/focus.h"

enum { MAX_SUSPECTS = 8 };

static const struct {
    const char *name;
    void (*propose)(const Site *site);
    bool suits_callers; /* it belongs in a caller nearly as often as where the exception was raised */
} families[] = {
    {"lookup", family_lookup, false},
    {"slice", family_slice, false},
    {"guard-condition", family_guard_condition, false},
    {"guard-value", family_guard_value, false},
    {"guard-return", family_guard_return, false},
    {"or-default", family_or_default, false},
    {"optional-argument", family_optional_argument, false},
    {"member-default", family_member_default, false},
    {"widen-catch", family_widen_catch, true},
    {"narrow-catch", family_narrow_catch, false},
    {"convert", family_convert, false},
    {"pass-through", family_pass_through, false},
    {"near-name", family_near_name, false},
    {"pass-keyword", family_pass_keyword, true},
};

typedef struct {
    Str source;
    const Node *root;
} Parsed;

static const Parsed *parse_once(Arena *arena, const Task *task, Map *files, const char *file, Error *err) {
    void **slot = map_slot(arena, files, str_from(file));
    if (*slot)
        return *slot;
    Parsed *parsed = ARENA_NEW(arena, Parsed, 1);
    if (!project_read_current(arena, task->project, file, &parsed->source, err))
        return NULL;
    parsed->root = tree_parse(arena, task->language->grammar, parsed->source);
    *slot = parsed;
    return parsed;
}

static void try_families(Site site, double score) {
    for (size_t i = 0; i < COUNT(families); i++) {
        site.family = families[i].name;
        site.weight = families[i].suits_callers ? (3 + score) / 4 : score;
        families[i].propose(&site);
    }
}

static void try_suspect(Site site, const Suspect *suspect) {
    Nodes operations = focus_operations(&site, suspect->span);
    for (size_t i = 0; i < operations.count; i++) {
        site.focus = operations.items[i];
        site.statement = focus_statement(site.focus);
        site.function = focus_function(site.focus);
        try_families(site, suspect->score);
    }
}

static bool propose(Arena *arena, const Task *task, const Suspects *suspects, Candidates *out, Error *err) {
    Map files = {0};
    const Spelling *spelling = task->language->spelling;
    for (size_t i = 0; i < suspects->count && i < MAX_SUSPECTS; i++) {
        const Suspect *suspect = &suspects->items[i];
        const Parsed *parsed = parse_once(arena, task, &files, suspect->file, err);
        if (!parsed)
            return false;
        Site site = {
            .arena = arena,
            .spelling = spelling,
            .evidence = task->evidence,
            .fault = spelling->classify(task->evidence->exception),
            .frame = suspect->frame,
            .file = suspect->file,
            .source = parsed->source,
            .root = parsed->root,
            .out = out,
        };
        try_suspect(site, suspect);
    }
    return true;
}

const Generator generator_templates = {.name = "templates", .needs = EVIDENCE_EXCEPTION, .propose = propose};
