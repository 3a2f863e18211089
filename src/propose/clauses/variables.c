/* The wrong variable, one that should be `_` or a constant, and two that should be one or that are mixed up. */
#include "base/near.h"
#include "propose/clauses/families.h"
#include "propose/clauses/fillers.h"

#include <ctype.h>

static const double PRIOR_OF_ANOTHER = 0.08;
static const double PRIOR_OF_A_MISSPELLING = 0.05;
static const double PRIOR_OF_A_BLANK = 0.012;
static const double PRIOR_OF_A_CONSTANT = 0.015;
static const double PRIOR_OF_A_CONSTANT_FOR_A_BLANK = 0.06;
static const double PRIOR_OF_SPLITTING = 0.006;
static const double PRIOR_OF_EXCHANGING = 0.01;
static const double PRIOR_OF_A_PATTERN = 0.02;

static void use_other_variables(const ClauseSite *site, const Node *node) {
    bool needs_value = is_evaluated(site->idioms, node) && !site->program->has_constraints;
    Wanted wanted = {.sort = sort_at(site->clause, node),
                     .before = needs_value ? site->unit->span.start : SIZE_MAX,
                     .other_than = node->text};
    Fillers others = variables_for(site, wanted);
    bool is_single = clause_variable(site->clause, node)->uses == 1;
    for (Filler *other = others.items; other < others.items + others.count; other++) {
        if (is_single && near_distance(node->text, other->text) >= 0)
            propose_text(site, node, other->text, PRIOR_OF_A_MISSPELLING, "mend a misspelt variable");
        /* Naming two blanks alike is as likely as naming one. */
        if (other->renamed && term_is_anonymous(node))
            other->weight *= 2;
        propose_filled(site, node, other->text, other, PRIOR_OF_ANOTHER, "use another variable");
    }
}

static void use_constants(const ClauseSite *site, const Node *node) {
    static const char *const summary = "use a constant for a variable";
    Fillers constants = constants_for(site, sort_at(site->clause, node));
    double prior = node->text.data[0] == '_' ? PRIOR_OF_A_CONSTANT_FOR_A_BLANK : PRIOR_OF_A_CONSTANT;
    for (const Filler *own = constants.items; own < constants.items + constants.count; own++) {
        bool is_in_wrong_case = own->text.len == node->text.len && near_distance(own->text, node->text) == 0;
        propose_text(site, node, own->text, is_in_wrong_case ? PRIOR_OF_ANOTHER : prior * own->weight, summary);
    }
    if (clause_variable(site->clause, node)->uses == 1 && isupper((unsigned char)node->text.data[0]) &&
        node->text.len > 2) {
        Str atom =
            site_format(site, "%c%.*s", tolower((unsigned char)node->text.data[0]), STR_ARGS(str_skip(node->text, 1)));
        propose_text(site, node, atom, PRIOR_OF_A_CONSTANT, summary);
    }
}

/* A term that the head takes apart may have to be passed on whole. */
static void use_head_patterns(const ClauseSite *site, const Node *node) {
    const Node *head = site->clause->head;
    for (const Node *part = head + 1; part < node_end(head); part++) {
        if (part->size == 1 || node_within(node, part) || str_contains(part->text, str_from("_")))
            continue;
        double fit = sort_fit(sort_at(site->clause, part), sort_at(site->clause, node));
        propose_text(site, node,
                     text_within(site->arena, part->text, grip_of(site->idioms, part), grip_at(site->idioms, node)),
                     PRIOR_OF_A_PATTERN * fit, "use a whole argument for a part");
    }
}

/* One name was used for two things: this occurrence and a later one are of another variable. */
static void split(const ClauseSite *site, const Node *node) {
    if (clause_variable(site->clause, node)->uses < 4)
        return;
    Str name = fresh_variable(site, node->text);
    for (const Node *other = node + 1; other < node_end(site->clause->node); other++)
        if (other->kind == NODE_NAME && str_equal(other->text, node->text))
            propose_pair(site, (Edit){node->span, name}, (Edit){other->span, name}, PRIOR_OF_SPLITTING,
                         "tell two variables apart");
}

/* Arguments of one term are exchanged by another family. */
static void exchange(const ClauseSite *site, const Node *node) {
    for (const Node *other = node + 1; other < node_end(site->clause->node); other++) {
        if (other->kind != NODE_NAME || str_equal(other->text, node->text) || other->parent == node->parent)
            continue;
        double fit = sort_fit(sort_at(site->clause, node), sort_at(site->clause, other));
        bool is_near = node_within(other, site_is_head(site) ? site->clause->head : site->unit);
        propose_pair(site, (Edit){node->span, other->text}, (Edit){other->span, node->text},
                     PRIOR_OF_EXCHANGING * fit * (is_near ? 1 : 1.0 / 4), "exchange two variables");
    }
}

void change_variables(const ClauseSite *site) {
    for (size_t i = 0; i < site->nodes.count; i++) {
        const Node *node = site->nodes.items[i];
        if (node->kind != NODE_NAME || !term_is_data(node))
            continue;
        use_other_variables(site, node);
        use_constants(site, node);
        use_head_patterns(site, node);
        exchange(site, node);
        if (clause_variable(site->clause, node)->uses == 1)
            continue;
        split(site, node);
        if (!is_evaluated(site->idioms, node))
            propose_text(site, node, str_from("_"), PRIOR_OF_A_BLANK, "leave an argument open");
    }
}
