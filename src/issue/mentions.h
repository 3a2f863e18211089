/* mentions.h: the files, modules and frames that a report names, as the spots of a query. */
#pragma once

#include "index/query.h"
#include "issue/report.h"

void mentions_add_spots(Arena *arena, const Index *index, const Report *report, Query *query);
