#include "index/lines.h"

#include "source/lines.h"

#include <string.h>

enum { MOST_ELEMENTS = 40, LINES_AN_ELEMENT = 3 };
/* Beside the rarity of a term. */
static const double spot_weights[] = {[SPOT_NAMED] = 4, [SPOT_FRAME] = 4, [SPOT_POINTED] = 8, [SPOT_COVERED] = 1};
static const double WEIGHT_OF_A_QUOTE = 3;
static const double WEIGHT_OF_A_PIN = 100;
/* Every line of an element may be at fault, whatever it has; but its head seldom is, though it has its name. */
static const double WEIGHT_OF_ANY = 0.2;
static const double HEAD_DISCOUNT = 0.05;
static const double LATER_DISCOUNT = 0.25;

typedef struct {
    Arena *arena;
    const Query *query;
    Stemmer *stemmer;
    Shelf shelf;
} Lining;

static double weight_of_term(const Query *query, Term term) {
    const QueryTerm *found = term == NO_TERM ? NULL : query_find(query, term);
    return found ? MIN(found->weight, 1) * found->rarity : 0;
}

static double weight_of_text(const Lining *lining, Str line) {
    double weight = WEIGHT_OF_ANY + WEIGHT_OF_A_QUOTE * weight_of_term(lining->query, term_of_line(line));
    for (Str identifier = next_identifier(&line); identifier.len; identifier = next_identifier(&line)) {
        weight += weight_of_term(lining->query, term_of_name(identifier));
        for (Str part = next_part(&identifier); part.len; part = next_part(&identifier))
            weight += weight_of_term(lining->query, term_of_word(lining->stemmer, part));
    }
    return weight;
}

static bool is_code(Str line) {
    return !line_is_comment(line) && next_identifier(&line).len;
}

/* One for each line from the element's first on. */
static double *weights_of(const Lining *lining, const Lead *lead, const SourceFile *source, size_t count) {
    const Element *element = lead->element;
    double *weights = ARENA_NEW(lining->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        long line = (long)(element->first_line + i);
        Span span = source_line_span(source, line);
        Str text = str_slice(source->text, span.start, span.end);
        bool is_head = line == element->head_line;
        if (is_head || (line >= element->body_line && is_code(text) && element_at(lead->entry, line) == element))
            weights[i] = weight_of_text(lining, text) * (is_head ? HEAD_DISCOUNT : 1);
    }
    const Query *query = lining->query;
    for (const QuerySpot *spot = query->spots.items; spot < query->spots.items + query->spots.count; spot++)
        if (spot->element == element && (size_t)(spot->line - element->first_line) < count)
            weights[spot->line - element->first_line] += spot->weight * spot_weights[spot->kind];
    for (const Pin *pin = query->pins.items; pin < query->pins.items + query->pins.count; pin++)
        if (strcmp(pin->file, source->name) == 0 && (size_t)(pin->line - element->first_line) < count)
            weights[pin->line - element->first_line] += WEIGHT_OF_A_PIN;
    return weights;
}

static void add_lines(Lining *lining, const Lead *lead, LineLeads *all) {
    const SourceFile *source = shelf_get(&lining->shelf, lead->entry->file);
    const Element *element = lead->element;
    if (!source || element->first_line > element->last_line || element->last_line > source->line_starts.count)
        return;
    size_t count = element->last_line - element->first_line + 1;
    double *weights = weights_of(lining, lead, source, count);
    double highest = 0;
    for (size_t taken = 0; taken < LINES_AN_ELEMENT; taken++) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = weights[i] > weights[best] ? i : best;
        if (weights[best] <= 0)
            return;
        highest = MAX(highest, weights[best]);
        double score = lead->score * (taken ? LATER_DISCOUNT * weights[best] / highest : 1);
        LIST_PUSH(lining->arena, all, (LineLead){lead, source, (long)(element->first_line + best), score});
        weights[best] = 0;
    }
}

static int best_first(const void *left, const void *right) {
    const LineLead *a = left;
    const LineLead *b = right;
    if (a->score != b->score)
        return ORDER(b->score, a->score);
    return a->lead != b->lead ? ORDER(a->lead, b->lead) : ORDER(a->line, b->line);
}

LineLeads lines_ranked(Arena *arena, const Project *project, const Query *query, const Leads *elements) {
    Lining lining = {arena, query, stemmer_open(arena), {.arena = arena, .project = project}};
    LineLeads lines = {0};
    for (size_t i = 0; i < MIN(elements->count, MOST_ELEMENTS); i++)
        add_lines(&lining, &elements->items[i], &lines);
    stemmer_close(lining.stemmer);
    LIST_SORT(&lines, best_first);
    return lines;
}
