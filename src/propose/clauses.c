#include "propose/clauses.h"

#include "propose/clauses/families.h"

enum { MOST_CLAUSE_NODES = 600 };

typedef enum {
    IN_PLACE,
    IN_COPIES_TOO, /* it may also turn a copy of a clause into the one that is missing */
} Reach;

static const struct {
    const char *name;
    void (*mutate)(const ClauseSite *site);
    Reach reach;
    MutationRange range;
    const char *mistake;
} families[] = {
    {"operator", change_operators, IN_COPIES_TOO, MUTATE_IN_ALL_WAYS,
     "an operator or a comparison is not the right one"},
    {"arithmetic", change_arithmetic, IN_COPIES_TOO, MUTATE_IN_ALL_WAYS, "a calculation is wrong"},
    {"evaluation", change_evaluation, IN_COPIES_TOO, MUTATE_IN_ALL_WAYS,
     "a value is passed on without being worked out first"},
    {"constant", change_constants, IN_COPIES_TOO, MUTATE_IN_ALL_WAYS,
     "a constant is wrong, or should not be a constant"},
    {"variable", change_variables, IN_COPIES_TOO, MUTATE_IN_ALL_WAYS, "a variable is not the right one"},
    {"arguments", change_arguments, IN_COPIES_TOO, MUTATE_IN_ALL_WAYS,
     "the arguments are not in the right order, or not the right number"},
    {"list", change_lists, IN_COPIES_TOO, MUTATE_IN_ALL_WAYS, "a list is not built or taken apart in the right way"},
    {"predicate", change_predicates, IN_COPIES_TOO, MUTATE_IN_ALL_WAYS,
     "a name is wrong: of a predicate, or of a term"},
    {"cut", change_cuts, IN_PLACE, MUTATE_IN_ALL_WAYS,
     "Prolog backtracks where it should not, or does not where it should"},
    {"control", change_control, IN_PLACE, MUTATE_IN_ALL_WAYS,
     "the logic is wrong: an and, an or, a not, or a pair of braces"},
    {"database", change_database_goals, IN_PLACE, MUTATE_IN_ALL_WAYS, "the stored facts are not kept up to date"},
    {"drop-goal", drop_goals, IN_COPIES_TOO, MUTATE_WHOLE_STATEMENTS, "a goal should not be there"},
    {"move-goal", move_goals, IN_PLACE, MUTATE_IN_ALL_WAYS, "the goals are not in the right order"},
    {"add-goal", add_goals, IN_PLACE, MUTATE_IN_ALL_WAYS, "a goal is missing, or does not ask the right thing"},
    {"borrow", borrow_goals_and_clauses, IN_PLACE, MUTATE_WHOLE_STATEMENTS, "a goal or a clause is missing or wrong"},
    {"drop-clause", drop_clause, IN_PLACE, MUTATE_WHOLE_STATEMENTS, "a clause should not be there"},
    {"move-clause", move_clause, IN_PLACE, MUTATE_IN_ALL_WAYS, "the clauses are not in the right order"},
    {"base-case", add_base_cases, IN_PLACE, MUTATE_IN_ALL_WAYS, "a clause is missing: a simplest case is not handled"},
    {"recursion", add_recursions, IN_PLACE, MUTATE_IN_ALL_WAYS, "a clause is missing: nothing goes on to the rest"},
    {"other-case", add_other_cases, IN_PLACE, MUTATE_IN_ALL_WAYS,
     "a clause is missing: one of the cases is not handled"},
    {"full-stop", change_full_stops, IN_PLACE, MUTATE_IN_ALL_WAYS, "a clause does not end where it should"},
    {"directive", change_directives, IN_PLACE, MUTATE_IN_ALL_WAYS, "a declaration is missing or wrong"},
};

void change_copy(const ClauseSite *site) {
    for (size_t i = 0; i < COUNT(families); i++)
        if (families[i].reach == IN_COPIES_TOO)
            families[i].mutate(site);
}

void clauses_mutate(Program *program, const Node *unit, MutationRange range, const Demand *demand) {
    const Clause *clause = program_clause_at(program, unit);
    if (!clause || clause->node->size > MOST_CLAUSE_NODES)
        return;
    Arena scratch = {0};
    ClauseSite site = site_in_clause(&scratch, program, clause, unit, demand);
    for (size_t i = 0; i < COUNT(families); i++) {
        site.family = families[i].name;
        site.mistake = families[i].mistake;
        if (range == MUTATE_IN_ALL_WAYS || families[i].range == range)
            families[i].mutate(&site);
    }
    arena_release(&scratch);
}
