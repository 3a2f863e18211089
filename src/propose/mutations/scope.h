/* scope.h: what can be named at a spot. */
#pragma once

#include "propose/mutations/spot.h"

/* Fills in the spot's nodes, values, variables and simple terms. */
void scope_survey(Spot *spot);

/* Whether another expression could take its place. */
bool scope_is_value(const Node *node);
/* The variables that a piece of code from elsewhere reads, and that the spot lacks. No two are spelled alike. */
Nodes scope_lacks(const Spot *spot, const Node *code);
