#include "propose/clauses/site.h"

#include "source/layout.h"
#include "source/lines.h"
#include "source/units.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* A variable that occurs once is the commonest trace of a mistake, and a right program has none. */
static const double GAIN_OF_A_SINGLETON_LESS = 8;
static const double MOST_GAIN = 32;
static const double LOSS_OF_A_SINGLETON_MORE = 0.12;
static const double LOSS_OF_A_SINGLETON_IN_A_COPY = 0.6;
static const double HIGHEST_PRIOR = 0.9;
static const double REPEATED_IN_CLAUSE = 0.3;
static const double REPEATED_IN_PREDICATE = 0.25;
static const double COPY_GOES_BEFORE = 0.5;

ClauseSite site_in_clause(Arena *arena, Program *program, const Clause *clause, const Node *unit,
                          const Demand *demand) {
    return (ClauseSite){.arena = arena,
                        .program = program,
                        .idioms = program->idioms,
                        .clause = clause,
                        .text = clause->source->text,
                        .unit = unit,
                        .nodes = unit_nodes(arena, unit),
                        .singletons = singletons_in(arena, clause->node->text).count,
                        .demand = demand};
}

bool site_is_head(const ClauseSite *site) {
    return site->unit == site->clause->node;
}

bool site_may_want(const ClauseSite *site, double prior) {
    if (site->copy)
        return prior * site->copy->weight >= site->demand->least;
    return prior * (site->singletons ? MOST_GAIN : 1) >= site->demand->least;
}

Str site_format(const ClauseSite *site, const char *format, ...) {
    va_list args;
    va_start(args, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);
    char *text = ARENA_NEW(site->arena, char, length + 1);
    va_start(args, format);
    vsnprintf(text, length + 1, format, args);
    va_end(args);
    return (Str){text, length};
}

Str fresh_variable(const ClauseSite *site, Str stem) {
    while (stem.len > 1 && isdigit((unsigned char)stem.data[stem.len - 1]))
        stem.len--;
    Str name = stem;
    for (int number = 1; term_mentions(site->clause->node, name); number++)
        name = site_format(site, "%.*s%d", STR_ARGS(stem), number);
    return name;
}

/* Narrow edits can be combined with others on the same goal. */
static Edit narrowed(Str text, Edit edit) {
    if (edit.span.start == edit.span.end || edit.text.len == 0)
        return edit;
    Edit within = edit_between(str_slice(text, edit.span.start, edit.span.end), edit.text);
    return (Edit){{edit.span.start + within.span.start, edit.span.start + within.span.end}, within.text};
}

/* None if they overlap. */
static Edits in_order(const ClauseSite *site, const Edits *edits) {
    Edits sorted = {0};
    for (const Edit *edit = edits->items; edit < edits->items + edits->count; edit++)
        if (!str_equal(edit->text, str_slice(site->text, edit->span.start, edit->span.end)))
            LIST_PUSH(site->arena, &sorted, *edit);
    return edits_sort(&sorted) ? sorted : (Edits){0};
}

void propose_in_file(const ClauseSite *site, const Edits *edits, double prior, const char *summary) {
    const Demand *demand = site->demand;
    prior = prior / (1 + prior / HIGHEST_PRIOR);
    Edits sorted = prior >= demand->least && prior < demand->most ? in_order(site, edits) : (Edits){0};
    if (sorted.count == 0)
        return;
    Arena *keep = site->program->arena;
    Edit *kept = ARENA_NEW(keep, Edit, sorted.count);
    for (size_t i = 0; i < sorted.count; i++) {
        kept[i] = narrowed(site->text, sorted.items[i]);
        kept[i].text = str_copy(keep, kept[i].text);
    }
    FilePatch *part = ARENA_NEW(keep, FilePatch, 1);
    *part = (FilePatch){site->clause->source->name, site->text, {kept, sorted.count, sorted.count}};
    Candidate candidate = {.patch = {part, 1, 1}, .family = site->family, .summary = summary, .mistake = site->mistake};
    candidate.prior = prior * demand->prior_weight;
    candidate.promise = prior * demand->urgent_weight;
    LIST_PUSH(keep, demand->out, candidate);
}

void propose_clause(const ClauseSite *site, const Clause *neighbour, bool is_after, Str text, double prior,
                    const char *summary) {
    Span span = neighbour->node->span;
    Str new_line = layout_new_line(site->arena, site->text, span.start);
    Edit edit = {{span.start, span.start}, site_format(site, "%.*s%.*s", STR_ARGS(text), STR_ARGS(new_line))};
    if (is_after) {
        Str rest = line_without_end(str_slice(site->text, span.end, line_next(site->text, span.end)));
        size_t at = str_starts(str_trim(rest), "%") ? span.end + rest.len : span.end;
        edit = (Edit){{at, at}, site_format(site, "%.*s%.*s", STR_ARGS(new_line), STR_ARGS(text))};
    }
    if (neighbour->source == site->clause->source)
        propose_in_file(site, &(Edits){&edit, 1, 1}, prior, summary);
}

static Str clause_after(const ClauseSite *site, const Edits *sorted) {
    Edits within = {0};
    size_t start = site->clause->node->span.start;
    for (const Edit *edit = sorted->items; edit < sorted->items + sorted->count; edit++)
        LIST_PUSH(site->arena, &within, (Edit){{edit->span.start - start, edit->span.end - start}, edit->text});
    return edits_apply(site->arena, site->clause->node->text, &within);
}

static void propose_copy(const ClauseSite *site, const Edits *own, double prior) {
    static const char *const summary = "add a clause for another case";
    Edits all = {0};
    for (size_t i = 0; i < own->count + site->copy->edits.count; i++)
        LIST_PUSH(site->arena, &all, i < own->count ? own->items[i] : site->copy->edits.items[i - own->count]);
    Edits sorted = in_order(site, &all);
    if (sorted.count == 0)
        return;
    Str text = clause_after(site, &sorted);
    Spans singletons = singletons_in(site->arena, text);
    Edits blanked = {0};
    for (size_t i = 0; i < singletons.count; i++)
        LIST_PUSH(site->arena, &blanked, (Edit){singletons.items[i], str_from("_")});
    text = edits_apply(site->arena, text, &blanked);
    prior *= site->copy->weight * pow(LOSS_OF_A_SINGLETON_IN_A_COPY, (double)singletons.count);
    const Predicate *predicate = site->clause->predicate;
    if (site->copy->goes_last) {
        propose_clause(site, predicate->clauses.items[predicate->clauses.count - 1], true, text, prior, summary);
        return;
    }
    propose_clause(site, site->clause, true, text, prior, summary);
    propose_clause(site, site->clause, false, text, prior * COPY_GOES_BEFORE, summary);
}

void propose_in_clause(const ClauseSite *site, const Edits *edits, double prior, const char *summary) {
    if (!site_may_want(site, prior))
        return;
    if (site->copy) {
        propose_copy(site, edits, prior);
        return;
    }
    Edits sorted = in_order(site, edits);
    double more = (double)singletons_in(site->arena, clause_after(site, &sorted)).count - (double)site->singletons;
    double gain = more > 0 ? pow(LOSS_OF_A_SINGLETON_MORE, more) : MIN(pow(GAIN_OF_A_SINGLETON_LESS, -more), MOST_GAIN);
    propose_in_file(site, &sorted, prior * gain, summary);
}

void propose_text(const ClauseSite *site, const Node *node, Str text, double prior, const char *summary) {
    if (!str_equal(node->text, text))
        propose_in_clause(site, &(Edits){&(Edit){node->span, text}, 1, 1}, prior, summary);
}

void propose_pair(const ClauseSite *site, Edit first, Edit second, double prior, const char *summary) {
    propose_in_clause(site, &(Edits){(Edit[]){first, second}, 2, 2}, prior, summary);
}

static void add_likes(const ClauseSite *site, const Clause *clause, const Node *model, Str text, Edits *edits) {
    for (const Node *node = clause->node; clause->source == site->clause->source && node < node_end(clause->node);
         node++)
        if (node->kind == model->kind && node->role == model->role && str_equal(node->text, model->text))
            LIST_PUSH(site->arena, edits, (Edit){node->span, text});
}

void propose_everywhere(const ClauseSite *site, const Node *node, Str text, double prior, const char *summary) {
    static const char *const repeated = "make the same change in several places";
    propose_text(site, node, text, prior, summary);
    if (!site_may_want(site, prior))
        return;
    Edits in_clause = {0};
    add_likes(site, site->clause, node, text, &in_clause);
    if (in_clause.count > 1)
        propose_in_clause(site, &in_clause, prior * (site->copy ? 1 : REPEATED_IN_CLAUSE), repeated);
    const Predicate *predicate = site->copy ? NULL : site->clause->predicate;
    Edits in_predicate = {0};
    for (size_t i = 0; predicate && site->clause->body && i < predicate->clauses.count; i++)
        add_likes(site, predicate->clauses.items[i], node, text, &in_predicate);
    if (in_predicate.count > in_clause.count)
        propose_in_file(site, &in_predicate, prior * REPEATED_IN_PREDICATE, repeated);
}
