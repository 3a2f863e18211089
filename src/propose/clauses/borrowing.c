/* Goals from other clauses, where their variables are this clause's too; and whole clauses from --corpus. */
#include "propose/clauses/families.h"
#include "propose/clauses/placing.h"

static const double PRIOR_FROM_A_SIBLING = 0.04;
static const double PRIOR_FROM_ELSEWHERE = 0.012;
static const double PRIOR_OF_A_CORPUS_CLAUSE = 0.02;
static const double SHARE_OF_REPLACEMENTS = 0.25;

static bool is_in_scope(const ClauseSite *site, const Node *goal) {
    for (const Node *node = goal; node < node_end(goal); node++)
        if (node->kind == NODE_NAME && !term_is_anonymous(node) && !term_mentions(site->clause->node, node->text))
            return false;
    return true;
}

static bool is_namesake(const ClauseSite *site, const Clause *other) {
    const Predicate *own = site->clause->predicate;
    const Node *functor = term_functor(other->head);
    return own && functor && str_equal(functor->text, own->name) && term_arity(other->head) == own->arity;
}

static void borrow_goal(const ClauseSite *site, const Node *goal, double prior) {
    bool is_phrase = is_in_grammar(goal);
    if (is_phrase && !is_in_grammar(site->unit))
        return;
    Gaps gaps = gaps_at(site);
    for (size_t i = 0; i < gaps.count; i++) {
        Edit edit = (is_phrase ? goal_inserted : plain_goal_inserted)(site, gaps.items[i], goal->text);
        propose_in_clause(site, &(Edits){&edit, 1, 1}, prior, "add a goal from another clause");
    }
    if (is_simple_goal(site->unit) && is_phrase == is_in_grammar(site->unit))
        propose_text(site, site->unit, goal->text, prior * SHARE_OF_REPLACEMENTS, "use a goal from another clause");
}

static void borrow_goals(const ClauseSite *site, const Clauses *lenders) {
    for (size_t i = 0; i < lenders->count; i++) {
        const Clause *lender = lenders->items[i];
        double prior = is_namesake(site, lender) ? PRIOR_FROM_A_SIBLING : PRIOR_FROM_ELSEWHERE;
        if (!lender->body || !site_may_want(site, prior))
            continue;
        for (const Node *goal = lender->body; goal < node_end(lender->body); goal++) {
            bool is_whole = is_goal(goal) && goal->kind != NODE_LOGICAL && !is_cut(goal);
            bool is_repeated = str_contains(site->clause->node->text, goal->text) && !is_in_grammar(goal);
            if (is_whole && !is_repeated && is_in_scope(site, goal))
                borrow_goal(site, goal, prior);
        }
    }
}

void borrow_goals_and_clauses(const ClauseSite *site) {
    const Clauses *corpus = &site->program->corpus;
    borrow_goals(site, &site->program->clauses);
    borrow_goals(site, corpus);
    for (size_t i = 0; site_is_head(site) && i < corpus->count; i++) {
        Str text = corpus->items[i]->node->text;
        if (!is_namesake(site, corpus->items[i]) || str_contains(site->text, text))
            continue;
        propose_clause(site, site->clause, false, text, PRIOR_OF_A_CORPUS_CLAUSE, "add a clause from the corpus");
        propose_clause(site, site->clause, true, text, PRIOR_OF_A_CORPUS_CLAUSE, "add a clause from the corpus");
        propose_text(site, site->clause->node, text, PRIOR_OF_A_CORPUS_CLAUSE, "use a clause from the corpus");
    }
}
