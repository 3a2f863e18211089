/* fallback_values.h: what a function might give when it cannot do its work, taken from what it gives in other cases. */
#pragma once

#include "propose/crashes/hazard.h"
#include "propose/crashes/stand_in.h"

/* `hazard` is the reason that it cannot, or NULL if that is not known. */
StandIns fallback_values(const Site *site, const Hazard *hazard);

/* Whether the site's function returns a value anywhere. */
bool fallback_is_needed(const Site *site);
/* The one statement of the nearest `else` that the site's statement is not in, or NULL. */
const Node *fallback_of_else(const Site *site);
/* The `return` that would come next if the site's statement and the rest of its branch did nothing, or NULL. */
const Node *fallback_of_next_return(const Site *site);
