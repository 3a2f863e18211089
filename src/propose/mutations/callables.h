/* callables.h: the methods that can be called at a spot, where a compiler has told the types. */
#pragma once

#include "propose/mutations/spot.h"

/* Fills in the spot's callables from its simple terms, and adds those that only read something to these. */
void callables_survey(Spot *spot);

/* The members that a name could mean by itself, the innermost class's first. */
Members callables_in_reach(const Spot *spot);
/* From 0 to 1: how readily a method comes to mind here. */
double callable_familiarity(const Spot *spot, const Member *method);
Term callable_written(const Spot *spot, const Callable *callable, Str arguments);

/* As in terms.h: calls that take arguments and give such a value, and statements that call something for its effect. */
Terms callables_giving(const Spot *spot, Type wanted, double least);
Terms callables_acting(const Spot *spot, double least);
