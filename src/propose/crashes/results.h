/* results.h: what a function might give when it cannot do its work, taken from what it gives in other cases. */
#pragma once

#include "propose/crashes/hazard.h"
#include "propose/crashes/stand_in.h"

/* `hazard` is the reason that it cannot, or NULL if that is not known. */
StandIns results_for(const Site *site, const Hazard *hazard);

/* Whether the site's function returns a value anywhere. */
bool results_exist(const Site *site);
/* The one statement of the nearest `else` that the site's statement is not in, or NULL. */
const Node *results_default_branch(const Site *site);
/* The `return` that would come next if the site's statement and the rest of its branch did nothing, or NULL. */
const Node *results_fall_through(const Site *site);
