/* issue.h: one `darn locate` or `darn fix` that starts from a bug report. */
#pragma once

#include "index/ranking.h"
#include "suite/mending.h"

typedef enum { RANK_BY_MODEL, RANK_BY_EMBEDDING, RANK_BY_COUNT } RankBy;
extern const char *const rank_by_names[RANK_BY_COUNT];

typedef struct {
    Str report;        /* as it was saved */
    const char *cache; /* a file for the index, or NULL */
    bool runs_snippets;
    ModelSettings embedder; /* its spec may be NULL */
    RankBy rank_by;
} IssueSettings;

typedef enum { REPRODUCED_BY_NOTHING, REPRODUCED_BY_EXAMPLE, REPRODUCED_BY_MODEL } ReproducedBy;

typedef struct {
    Mending mending;
    Ranking ranking;
    Index index;
    ReproducedBy reproduced_by;
    Str reproduction; /* its code */
} IssueFindings;

/* `settings` are as for the tests, but their command may be empty. False if there is no report, or nothing to search.
 */
bool issue_run(Arena *arena, const IssueSettings *issue, const MendingSettings *settings, IssueFindings *out,
               Error *err);
