/* wording.h: a report's words, names and quoted lines, as the terms of a query. */
#pragma once

#include "index/query.h"
#include "issue/report.h"

void wording_add_terms(Arena *arena, const Report *report, Query *query);
