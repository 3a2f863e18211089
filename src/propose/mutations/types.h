/* types.h: what kind of value a piece of code gives: from declarations, from what the tests saw, or from its look. */
#pragma once

#include "propose/mutations/spot.h"

void types_index_sightings(Pantry *pantry);

Type type_of(const Spot *spot, const Node *node);
/* Of the variable, parameter or function that `name` brings into being. */
Type type_defined(const Spot *spot, const Node *name);
Type type_item(Type type);
/* What the spot's function gives: VALUE_NONE if it is known to give nothing. */
Type type_returned(const Spot *spot);
/* Of a record or an object, or of the one that a pointer leads to. */
Members type_members(const Spot *spot, Type type);

/* Whether a compiler would refuse a value of the given type in the node's place. */
bool type_is_refused(const Spot *spot, const Node *node, Type given);

bool type_is_known(Type type);
bool type_is_number(Type type);
/* From 0 to 1: how well a value of one type can stand for one of the other. */
double type_fit(const Spot *spot, Type wanted, Type given);
/* The same for two pieces of code that change places. */
double type_fit_exchanged(const Spot *spot, const Node *first, const Node *second);
/* The same for a hole's letter; see Pattern. `first` is the type of $1. */
double type_fit_hole(const Spot *spot, char letter, Type first, const Term *term);
