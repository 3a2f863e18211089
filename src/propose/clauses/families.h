/* families.h: the kinds of change to clauses. Each proposes all that it can make of one site. */
#pragma once

#include "propose/clauses/site.h"

void change_operators(const ClauseSite *site);
void change_arithmetic(const ClauseSite *site);
void change_evaluation(const ClauseSite *site);
void change_constants(const ClauseSite *site);
void change_variables(const ClauseSite *site);
void change_arguments(const ClauseSite *site);
void change_lists(const ClauseSite *site);
void change_predicates(const ClauseSite *site);
void change_cuts(const ClauseSite *site);
void change_control(const ClauseSite *site);
void change_database_goals(const ClauseSite *site);
void drop_goals(const ClauseSite *site);
void move_goals(const ClauseSite *site);
void add_goals(const ClauseSite *site);
void borrow_goals_and_clauses(const ClauseSite *site);
void drop_clause(const ClauseSite *site);
void move_clause(const ClauseSite *site);
void add_base_cases(const ClauseSite *site);
void add_recursions(const ClauseSite *site);
void add_other_cases(const ClauseSite *site);
void change_full_stops(const ClauseSite *site);
void change_directives(const ClauseSite *site);

/* Runs the families that can work on a site's copy. */
void change_copy(const ClauseSite *site);
