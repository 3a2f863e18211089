/* A wrong number or atom, and a constant where a variable should be. No constant is taken from a test. */
#include "base/near.h"
#include "propose/clauses/families.h"
#include "propose/clauses/fillers.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_DIGITS = 15, DECIMAL = 10, FEW_CLAUSES = 4 };

static const double PRIOR_OF_A_NEIGHBOUR = 0.06;
static const double PRIOR_OF_ZERO_OR_ONE = 0.12;
static const double PRIOR_OF_A_SLIPPED_DIGIT = 0.004;
static const double PRIOR_OF_ANOTHER_CONSTANT = 0.08;
static const double PRIOR_OF_A_MISSPELLING = 0.3;
static const double PRIOR_OF_A_VARIABLE = 0.04;
static const double PRIOR_OF_THE_WRONG_CASE = 0.3;
static const double PRIOR_OF_OTHER_QUOTES = 0.03;
static const double SHARE_OF_A_TABLE = 2;

static void propose_integer(const ClauseSite *site, const Node *node, long value, double prior) {
    Str text = site_format(site, value < 0 && node->parent->kind == NODE_BINARY ? "(%ld)" : "%ld", value);
    propose_everywhere(site, node, text, prior, "change a number");
}

static void change_integer(const ClauseSite *site, const Node *node, double share) {
    char *end = NULL;
    long value = strtol(str_copy(site->arena, node->text).data, &end, DECIMAL);
    if (*end || node->text.len > MOST_DIGITS)
        return;
    double neighbour = PRIOR_OF_A_NEIGHBOUR * share;
    propose_integer(site, node, value + 1, value == 0 ? PRIOR_OF_ZERO_OR_ONE * share : neighbour);
    propose_integer(site, node, value - 1,
                    value == 1 ? PRIOR_OF_ZERO_OR_ONE * share
                    : value    ? neighbour
                               : neighbour / 4);
    const long slips[] = {value + 2, value - 2, -value, value * DECIMAL, value % DECIMAL ? value : value / DECIMAL,
                          0,         1};
    for (size_t i = 0; i < COUNT(slips); i++)
        if (slips[i] != value)
            propose_integer(site, node, slips[i], PRIOR_OF_A_SLIPPED_DIGIT * share);
    if (labs(value) > DECIMAL && labs(value) < DECIMAL * DECIMAL)
        propose_integer(site, node, value % DECIMAL * DECIMAL + value / DECIMAL, PRIOR_OF_A_SLIPPED_DIGIT * share);
}

static size_t count_uses(const Program *program, const Node *atom) {
    size_t uses = 0;
    for (size_t i = 0; i < program->clauses.count; i++) {
        const Node *clause = program->clauses.items[i]->node;
        for (const Node *node = clause; node < node_end(clause) && uses < 2; node++)
            uses += str_equal(node->text, atom->text);
    }
    return uses;
}

static void use_other_constants(const ClauseSite *site, const Node *node, double share) {
    Fillers others = constants_for(site, sort_at(site->clause, node));
    if (node->kind == NODE_NUMBER) {
        Fillers numbers = numbers_for(site);
        fillers_add(site, &others, &numbers, 1.0 / 3);
    }
    for (const Filler *other = others.items; other < others.items + others.count; other++) {
        bool is_misspelt = node->kind == NODE_ATOM && near_distance(node->text, other->text) >= 0 &&
                           count_uses(site->program, node) == 1;
        double prior = is_misspelt ? PRIOR_OF_A_MISSPELLING : PRIOR_OF_ANOTHER_CONSTANT * other->weight * share;
        propose_everywhere(site, node, other->text, node->kind == NODE_NUMBER ? prior / 2 : prior, "change a constant");
    }
}

static void use_variables(const ClauseSite *site, const Node *node, double share) {
    static const char *const summary = "use a variable for a constant";
    Wanted wanted = {.sort = sort_at(site->clause, node),
                     .before = site_is_head(site) ? SIZE_MAX : site->unit->span.end};
    Fillers variables = variables_for(site, wanted);
    for (const Filler *own = variables.items; own < variables.items + variables.count; own++)
        propose_filled(site, node, own->text, own, PRIOR_OF_A_VARIABLE, summary);
    if (!is_evaluated(site->idioms, node))
        propose_text(site, node, str_from("_"), PRIOR_OF_A_VARIABLE * share / 2, summary);
    if (node->kind != NODE_ATOM || !islower((unsigned char)node->text.data[0]))
        return;
    Str capital =
        site_format(site, "%c%.*s", toupper((unsigned char)node->text.data[0]), STR_ARGS(str_skip(node->text, 1)));
    Edits all = {0};
    for (const Node *other = site->clause->node; other < node_end(site->clause->node); other++)
        if (str_equal(other->text, node->text) && term_is_data(other))
            LIST_PUSH(site->arena, &all, (Edit){other->span, capital});
    if (all.count > 1 || term_mentions(site->clause->node, capital))
        propose_in_clause(site, &all, all.count > 1 ? PRIOR_OF_A_VARIABLE : PRIOR_OF_THE_WRONG_CASE, summary);
}

static void change_quotes(const ClauseSite *site, const Node *node) {
    char quote = node->text.data[0];
    bool is_quoted = quote == '\'' || quote == '"';
    Str inner = is_quoted ? str_slice(node->text, 1, node->text.len - 1) : node->text;
    if (quote != '"')
        propose_text(site, node, site_format(site, "\"%.*s\"", STR_ARGS(inner)),
                     PRIOR_OF_OTHER_QUOTES / (is_quoted ? 1 : DECIMAL), "use a string for an atom");
    else
        propose_text(site, node, site_format(site, "'%.*s'", STR_ARGS(inner)), PRIOR_OF_OTHER_QUOTES,
                     "use an atom for a string");
}

/* One row of a long table is seldom the fault, and changing it is an easy way to suit a test. */
static double share_of_a_fact(const ClauseSite *site) {
    const Predicate *predicate = site->clause->predicate;
    bool is_row = !site->clause->body && predicate && predicate->clauses.count > FEW_CLAUSES;
    return is_row ? SHARE_OF_A_TABLE / (double)predicate->clauses.count : 1;
}

void change_constants(const ClauseSite *site) {
    double share = share_of_a_fact(site);
    for (size_t i = 0; i < site->nodes.count; i++) {
        const Node *node = site->nodes.items[i];
        bool is_constant = node->kind == NODE_NUMBER || node->kind == NODE_ATOM || node->kind == NODE_STRING;
        if (!term_is_data(node) || !(is_constant || term_is_empty_list(node)))
            continue;
        if (node->kind == NODE_NUMBER)
            change_integer(site, node, share);
        else if (is_constant)
            change_quotes(site, node);
        use_other_constants(site, node, share);
        use_variables(site, node, share);
        if (is_constant && node->role == ROLE_ARGUMENTS)
            propose_text(site, node, str_from("[]"),
                         PRIOR_OF_A_VARIABLE * share * sort_fits_kind(sort_at(site->clause, node), SORT_LIST),
                         "use the empty list");
    }
}
