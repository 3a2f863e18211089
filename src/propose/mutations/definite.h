/* definite.h: the rules of flow by which a compiler that tells types refuses code that is well typed. */
#pragma once

#include "propose/mutations/spot.h"

/* Fills in the spot's variables that cannot have been set yet. */
void definite_survey(Spot *spot);
/* Whether an edit reads one of those, or puts code before a call of another constructor. */
bool definite_refuses(const Spot *spot, const Edit *edit);
