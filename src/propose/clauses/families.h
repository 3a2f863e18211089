/* families.h: the kinds of change to clauses. Each proposes all that it can make of one site. */
#pragma once

#include "propose/clauses/site.h"

void change_operators(const Site *site);
void change_arithmetic(const Site *site);
void change_evaluation(const Site *site);
void change_constants(const Site *site);
void change_variables(const Site *site);
void change_arguments(const Site *site);
void change_lists(const Site *site);
void change_predicates(const Site *site);
void change_cuts(const Site *site);
void change_control(const Site *site);
void change_database_goals(const Site *site);
void drop_goals(const Site *site);
void move_goals(const Site *site);
void add_goals(const Site *site);
void borrow_goals_and_clauses(const Site *site);
void drop_clause(const Site *site);
void move_clause(const Site *site);
void add_base_cases(const Site *site);
void add_recursions(const Site *site);
void add_other_cases(const Site *site);
void change_full_stops(const Site *site);
void change_directives(const Site *site);

/* Runs the families that can work on a site's copy. */
void change_copy(const Site *site);
