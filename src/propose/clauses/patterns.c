/* A table is parsed by the language's own reader, once, with the hole $1 as the variable V1. */
#include "propose/clauses/patterns.h"

#include <ctype.h>
#include <string.h>

enum { MOST_HOLES = 3 };
static const double SHARE_OF_CONSTANTS = 0.6;
static const double SAME_FILLER_TWICE = 0.03;

typedef struct {
    const Node *from, *to;
} Parsed;

typedef struct {
    const ClauseSite *site;
    const Pattern *pattern;
    const Node *to;
    size_t offset;
    Filler holes[MOST_HOLES];
    bool is_matched[MOST_HOLES];
    Fillings *out;
} Instance;

/* A row that the reader refuses, for want of its operators, has no `to`. */
static const Parsed *parsed_table(Program *program, const Pattern *table) {
    Arena *arena = program->arena;
    void **slot = map_slot(arena, &program->patterns, str_from(str_format(arena, "%p", (const void *)table)));
    if (*slot)
        return *slot;
    Buf text = {.arena = arena};
    size_t count = 0;
    for (; table[count].to; count++)
        buf_format(&text, "row(%s, %s).\n", table[count].from ? table[count].from : "none", table[count].to);
    Str source = str_replace_all(arena, buf_str(&text), str_from("$"), str_from("V"));
    const Node *row = node_first(tree_parse(arena, program->task->shelf->grammar, source));
    Parsed *rows = ARENA_NEW(arena, Parsed, count);
    for (size_t i = 0; row && i < count; i++, row = node_next(row)) {
        const Node *from = node_child(node_first(row), ROLE_ARGUMENTS);
        rows[i] = (Parsed){from, node_next(from)};
    }
    *slot = rows;
    return rows;
}

static bool is_hole(const Node *node) {
    return node->kind == NODE_NAME && node->text.data[0] == 'V';
}

static size_t hole_index(const Node *node) {
    return (size_t)(node->text.data[1] - '1');
}

static bool matches(Instance *work, const Node *pattern, const Node *term) {
    if (is_hole(pattern)) {
        const ClauseSite *site = work->site;
        work->is_matched[hole_index(pattern)] = true;
        work->holes[hole_index(pattern)] = (Filler){
            .text = term->text, .sort = sort_at(site->clause, term), .weight = 1, .grip = grip_of(site->idioms, term)};
        return true;
    }
    if (pattern->kind != term->kind || count_children(pattern) != count_children(term))
        return false;
    const Node *other = node_first(term);
    for (const Node *own = node_first(pattern); own; own = node_next(own), other = node_next(other))
        if (own->role != other->role || !matches(work, own, other))
            return false;
    return pattern->size > 1 || pattern->kind == NODE_LIST || str_equal(pattern->text, term->text);
}

static bool is_output(char letter) {
    return isupper((unsigned char)letter) || letter == '+';
}

static Fillers fillers_for(const Instance *work, char letter) {
    const ClauseSite *site = work->site;
    Sort *first = work->holes[0].sort;
    Wanted wanted = {.before = is_output(letter) ? SIZE_MAX : work->offset};
    switch (tolower((unsigned char)letter)) {
    case 'c':
        return constants_for(site, first);
    case 'k':
    case 'n':
        wanted.kind = SORT_NUMBER;
        break;
    case 'l':
        wanted.kind = SORT_LIST;
        break;
    case '=':
    case '+':
        wanted.sort = first;
        wanted.other_than = work->holes[0].text;
        break;
    case '[':
        wanted.sort = sort_item(first);
        break;
    case ']':
        wanted.item = first;
        break;
    default:
        break;
    }
    Fillers fillers = variables_for(site, wanted);
    if (letter == 'k') {
        Fillers numbers = numbers_for(site);
        fillers_add(site, &fillers, &numbers, SHARE_OF_CONSTANTS);
    }
    if (letter == 'l') {
        Fillers lists = lists_for(site);
        fillers_add(site, &fillers, &lists, 1);
    }
    return fillers;
}

static void spell(const Instance *work, double prior) {
    const ClauseSite *site = work->site;
    const Node *to = work->to;
    Filling filling = {.prior = prior, .summary = work->pattern->summary};
    Edits holes = {0};
    for (const Node *node = to; node < node_end(to); node++) {
        if (!is_hole(node))
            continue;
        const Filler *filler = &work->holes[hole_index(node)];
        Str text = text_within(site->arena, filler->text, filler->grip, grip_at(site->idioms, node));
        LIST_PUSH(site->arena, &holes,
                  (Edit){{node->span.start - to->span.start, node->span.end - to->span.start}, text});
        filler_rename(site, filler, &filling.renamings);
        if (!is_output(work->pattern->holes[hole_index(node)]))
            filling.known_from = MAX(filling.known_from, filler->known_from);
    }
    filling.text = edits_apply(site->arena, to->text, &holes);
    filling.grip = is_hole(to) ? work->holes[hole_index(to)].grip : grip_of(site->idioms, to);
    LIST_PUSH(site->arena, work->out, filling);
}

static void fill_from(Instance *work, size_t hole, double prior) {
    if (!site_may_want(work->site, prior))
        return;
    if (hole == strlen(work->pattern->holes)) {
        spell(work, prior);
        return;
    }
    if (work->is_matched[hole]) {
        fill_from(work, hole + 1, prior);
        return;
    }
    Fillers fillers = fillers_for(work, work->pattern->holes[hole]);
    for (size_t i = 0; i < fillers.count; i++) {
        double weight = fillers.items[i].weight;
        for (size_t earlier = 0; earlier < hole; earlier++)
            weight *= str_equal(work->holes[earlier].text, fillers.items[i].text) ? SAME_FILLER_TWICE : 1;
        work->holes[hole] = fillers.items[i];
        fill_from(work, hole + 1, prior * weight);
    }
}

static bool needs_constraints(const Pattern *pattern) {
    return strchr(pattern->to, '#') || str_starts(str_from(pattern->to), "label(") ||
           str_starts(str_from(pattern->to), "all_distinct(");
}

Fillings patterns_fill(const ClauseSite *site, const Pattern *table, size_t offset, double share) {
    const Parsed *rows = parsed_table(site->program, table);
    Fillings fillings = {0};
    for (size_t i = 0; table[i].to; i++) {
        Instance work = {.site = site, .pattern = &table[i], .to = rows[i].to, .offset = offset, .out = &fillings};
        if (work.to && (site->program->has_constraints || !needs_constraints(&table[i])))
            fill_from(&work, 0, table[i].prior * share);
    }
    return fillings;
}

void patterns_rewrite(const ClauseSite *site, const Pattern *table, const Node *node, double share) {
    const Parsed *rows = parsed_table(site->program, table);
    size_t offset = site_is_head(site) ? SIZE_MAX : site->unit->span.end;
    Fillings fillings = {0};
    for (size_t i = 0; table[i].to; i++) {
        Instance work = {.site = site, .pattern = &table[i], .to = rows[i].to, .offset = offset, .out = &fillings};
        if (work.to && matches(&work, rows[i].from, node))
            fill_from(&work, 0, table[i].prior * share);
    }
    for (Filling *filling = fillings.items; filling < fillings.items + fillings.count; filling++) {
        Str text = text_within(site->arena, filling->text, filling->grip, grip_at(site->idioms, node));
        LIST_PUSH(site->arena, &filling->renamings, (Edit){node->span, text});
        propose_in_clause(site, &filling->renamings, filling->prior, filling->summary);
    }
}
