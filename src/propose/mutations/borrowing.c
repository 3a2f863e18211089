/* What is missing here has often been written elsewhere. The pieces that are most like the suspect are tried, with the
 * variables that it lacks replaced by its own. */
#include "propose/mutations/borrowing.h"

#include "base/file.h"
#include "base/random.h"
#include "propose/mutations/callables.h"
#include "propose/mutations/families.h"
#include "propose/mutations/placing.h"
#include "propose/mutations/scope.h"
#include "source/tokens.h"

#include <ctype.h>
#include <string.h>

enum { MOST_INGREDIENTS = 200000, MOST_BYTES = 200, MOST_BORROWED = 30, MOST_CORPUS_BYTES = 64 << 20, WORD_BITS = 64 };
enum { MOST_CONSIDERED = 400 };

/* Each is shared among the pieces. */
static const double PRIOR_REPLACED = 0.05;
static const double PRIOR_INSERTED = 0.15;
static const double PRIOR_JOINED = 0.03;
/* How likely a piece is by where it comes from, beside one of the same function. */
static const double FROM_FILE = 0.4;
static const double FROM_ELSEWHERE = 0.25;
/* A missing statement need not look like its neighbour. */
static const double LEAST_LIKENESS = 0.25;

static Ingredient ingredient_of(const SourceFile *source, const Node *node) {
    Arena scratch = {0};
    Ingredient made = {.node = node, .source = source};
    StrList tokens = tokens_of(&scratch, str_slice(node->text, 0, MIN(node->text.len, MOST_BYTES)));
    for (size_t i = 0; i < tokens.count; i++) {
        uint64_t bit = hash_more(HASH_START, tokens.items[i]) % (COUNT(made.words) * WORD_BITS);
        if (!isspace((unsigned char)tokens.items[i].data[0]))
            made.words[bit / WORD_BITS] |= (uint64_t)1 << (bit % WORD_BITS);
    }
    arena_release(&scratch);
    return made;
}

static double likeness(const Ingredient *a, const Ingredient *b) {
    int both = 0;
    int either = 1;
    for (size_t i = 0; i < COUNT(a->words); i++) {
        both += __builtin_popcountll(a->words[i] & b->words[i]);
        either += __builtin_popcountll(a->words[i] | b->words[i]);
    }
    return (double)both / either;
}

static bool is_whole_test(const Node *node) {
    return scope_is_value(node) && node->kind != NODE_GROUP && with_parentheses(node)->role == ROLE_CONDITION;
}

static bool is_movable(const Node *node) {
    bool is_guard = node->kind == NODE_IF && node_holds_statements(node->parent) && !node_child(node, ROLE_ALTERNATIVE);
    return unit_is(node) && !is_docstring(node) &&
           (node->kind == NODE_STATEMENT || node->kind == NODE_RETURN || node->kind == NODE_DELETE || is_guard);
}

void borrowing_stock(Pantry *pantry, const SourceFile *source) {
    void **slot = map_slot(pantry->arena, &pantry->stocked, str_from(source->name));
    for (const Node *node = source->root + 1; !*slot && node < node_end(source->root); node++)
        if (node->text.len <= MOST_BYTES && pantry->ingredients.count < MOST_INGREDIENTS &&
            (is_movable(node) || is_whole_test(node)) && !node_find(node, NODE_ERROR))
            LIST_PUSH(pantry->arena, &pantry->ingredients, ingredient_of(source, node));
    if (!*slot)
        habits_learn(pantry->arena, &pantry->habits, source);
    *slot = pantry;
}

void borrowing_stock_corpus(Pantry *pantry) {
    const Task *task = pantry->task;
    size_t bytes = 0;
    for (size_t i = 0; i < task->corpus.count; i++) {
        Str text;
        Error ignored;
        if (bytes > MOST_CORPUS_BYTES || pantry->ingredients.count > MOST_INGREDIENTS / 2) {
            task_note(pantry->arena, task, "--corpus is too large, and only its first files were used");
            return;
        }
        if (!file_read(pantry->arena, task->corpus.items[i], &text, &ignored))
            continue;
        bytes += text.len;
        borrowing_stock(pantry, source_parse(pantry->arena, task->shelf->grammar, task->corpus.items[i], text));
    }
}

typedef struct {
    const Ingredient *ingredient;
    double weight;
} Pick;
typedef LIST(Pick) Picks;

static int heaviest_first(const void *left, const void *right) {
    const Pick *a = left;
    const Pick *b = right;
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->ingredient, b->ingredient);
}

/* To say the same thing twice in a row is seldom what was meant. */
static bool is_right_there(const Node *piece, const Node *like) {
    bool is_beside = piece->parent == like->parent && (node_next(piece) == like || node_next(like) == piece);
    return is_beside || node_within(like, piece) || str_equal(piece->text, like->text);
}

static bool has_method(const Members *members, Str name) {
    for (size_t i = 0; i < members->count; i++)
        if (members->items[i].is_method && str_equal(members->items[i].name, name))
            return true;
    return false;
}

/* The types in another file are not known, so from there only what needs no stand-in is taken. */
static bool may_compile(const Spot *spot, const Ingredient *piece) {
    size_t lacking = scope_lacks(spot, piece->node).count;
    if (!spot->facts)
        return lacking <= MOST_HOLES;
    Members own = callables_in_reach(spot);
    for (const Node *node = piece->node; node < node_end(piece->node); node++) {
        const Term *variable = is_variable(node) ? map_find(&spot->variables, node->text) : NULL;
        if (variable &&
            (type_fit(spot, type_of(spot, node), variable->type) == 0 || (is_target(node) && variable->is_final)))
            return false;
        bool sets_member = node->kind == NODE_MEMBER && is_target(node);
        const Term *field = sets_member ? map_find(&spot->variables, last_child(node)->text) : NULL;
        if (sets_member && str_is(node_first(node)->text, spot->spelling->own_object) && (!field || field->is_final))
            return false;
        if (node->kind == NODE_NAME && node->role == ROLE_CALLEE && !has_method(&own, node->text))
            return false;
        Type given = node_first(node) ? type_of(spot, node_first(node)) : (Type){.kind = VALUE_NONE};
        if (node->kind == NODE_RETURN && (!spot->function || type_fit(spot, type_returned(spot), given) == 0))
            return false;
        if ((node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) && !loop_around(spot->unit))
            return false;
    }
    return lacking <= (piece->source == spot->source ? MOST_HOLES : 0);
}

/* The pieces that are most like a node, each text once, with weights that add up to less than 1. */
static Picks pick(const Spot *spot, const Node *like, bool wants_tests, double least_likeness) {
    const Ingredients *all = &spot->pantry->ingredients;
    Ingredient own = ingredient_of(spot->source, like);
    Picks ranked = {0};
    for (const Ingredient *each = all->items; each < all->items + all->count; each++) {
        if (unit_is(each->node) == wants_tests || is_right_there(each->node, like))
            continue;
        double closeness = MAX(likeness(&own, each), least_likeness);
        double origin = each->source != spot->source              ? FROM_ELSEWHERE
                        : node_within(each->node, spot->function) ? 1
                                                                  : FROM_FILE;
        if (closeness > 0)
            LIST_PUSH(spot->arena, &ranked, (Pick){each, origin * closeness * closeness});
    }
    LIST_SORT(&ranked, heaviest_first);
    Picks picks = {0};
    Map seen = {0};
    double total = LEAST_LIKENESS;
    for (size_t i = 0; i < ranked.count && i < MOST_CONSIDERED && picks.count < MOST_BORROWED; i++) {
        void **slot = map_slot(spot->arena, &seen, ranked.items[i].ingredient->node->text);
        if (!*slot && may_compile(spot, ranked.items[i].ingredient)) {
            LIST_PUSH(spot->arena, &picks, ranked.items[i]);
            total += ranked.items[i].weight;
        }
        *slot = &ranked;
    }
    for (size_t i = 0; i < picks.count; i++)
        picks.items[i].weight /= total;
    return picks;
}

typedef struct {
    const Spot *spot;
    StrList tokens;
    Nodes lacking;
    Str stand_ins[MOST_HOLES];
    Term term;
    double least;
    Terms *out;
} Adapter;

static Str renamed(const Adapter *adapter) {
    Buf text = {.arena = adapter->spot->arena};
    for (size_t i = 0; i < adapter->tokens.count; i++) {
        Str token = adapter->tokens.items[i];
        bool is_member = i && (str_is(adapter->tokens.items[i - 1], ".") || str_ends(buf_str(&text), "->"));
        size_t hole = 0;
        while (hole < adapter->lacking.count && !str_equal(token, adapter->lacking.items[hole]->text))
            hole++;
        buf_add(&text, hole < adapter->lacking.count && !is_member ? adapter->stand_ins[hole] : token);
    }
    return buf_str(&text);
}

static void adapt_from(Adapter *adapter, size_t hole, double weight) {
    const Spot *spot = adapter->spot;
    if (hole == adapter->lacking.count) {
        Term term = {.text = renamed(adapter), .grip = adapter->term.grip, .weight = weight};
        LIST_PUSH(spot->arena, adapter->out, term);
        return;
    }
    const Node *lacking = adapter->lacking.items[hole];
    Terms choices = spot->facts
                        ? terms_simple(spot, type_of(spot, lacking), adapter->least / weight)
                        : terms_filling(spot, &(Pattern){.to = "$1", .holes = "A"}, NULL, adapter->least / weight);
    for (size_t i = 0; i < choices.count; i++) {
        const Term *choice = &choices.items[i];
        if (spot->facts && (!choice->is_assignable || (choice->is_final && is_target(lacking))))
            continue;
        adapter->stand_ins[hole] = choice->text;
        adapt_from(adapter, hole + 1, weight * choice->weight);
    }
}

static Terms borrow(const Spot *spot, const Picks *picks, double least) {
    Terms terms = {0};
    for (const Pick *each = picks->items; each < picks->items + picks->count && each->weight >= least; each++) {
        const Node *node = each->ingredient->node;
        Adapter adapter = {.spot = spot,
                           .lacking = scope_lacks(spot, node),
                           .term = term_of(spot, node),
                           .least = least,
                           .out = &terms};
        adapter.tokens = tokens_of(spot->arena, place_copy(spot, each->ingredient->source, node, spot->unit));
        adapt_from(&adapter, 0, each->weight);
    }
    return terms;
}

static void borrow_tests(const Spot *spot, const Node *test) {
    Picks picks = pick(spot, test, true, 0);
    Terms others = borrow(spot, &picks, spot->least / PRIOR_REPLACED);
    for (const Term *other = others.items; other < others.items + others.count; other++) {
        offer_term(spot, test, *other, PRIOR_REPLACED * other->weight, "use a test from elsewhere");
        offer_term(spot, test, WRITE_FORM(spot, FORM_AND, term_of(spot, test), *other), PRIOR_JOINED * other->weight,
                   "add a test from elsewhere");
        offer_term(spot, test, WRITE_FORM(spot, FORM_OR, term_of(spot, test), *other), PRIOR_JOINED * other->weight,
                   "add a test from elsewhere");
    }
}

void mutate_by_borrowing(const Spot *spot) {
    const Node *unit = spot->unit;
    if (spot->least > PRIOR_REPLACED)
        return;
    for (size_t i = 0; i < spot->values.count; i++)
        if (is_whole_test(spot->values.items[i]))
            borrow_tests(spot, spot->values.items[i]);
    if (!place_is_open(spot, unit))
        return;
    Picks picks =
        node_child(unit, ROLE_BODY) || unit->kind == NODE_DECLARATION ? (Picks){0} : pick(spot, unit, false, 0);
    Terms others = borrow(spot, &picks, spot->least / PRIOR_REPLACED);
    for (size_t i = 0; i < others.count; i++)
        offer_text(spot, unit->span, others.items[i].text, PRIOR_REPLACED * others.items[i].weight,
                   "use a statement from elsewhere");

    picks = pick(spot, unit, false, LEAST_LIKENESS);
    others = borrow(spot, &picks, spot->least / PRIOR_INSERTED);
    for (size_t i = 0; i < others.count; i++)
        if (!str_starts(others.items[i].text, "return"))
            offer_beside(spot, others.items[i].text, PRIOR_INSERTED * others.items[i].weight,
                         "insert a statement from elsewhere");
}
