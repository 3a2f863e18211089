/* issue.h: what was found from a bug report, beyond what is told of tests too. */
#pragma once

#include "issue/issue.h"

#include <jansson.h>

/* The best files and elements, with what a model says of them. */
void report_ranking(Buf *page, const Ranking *ranking);
/* A test that a model wrote, since the repair rests on it. */
void report_reproduction(Buf *page, const IssueFindings *findings);

void report_json_add_issue(Arena *arena, const IssueFindings *findings, json_t *object);
