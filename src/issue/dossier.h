/* dossier.h: what the stages from a report to a patch share. */
#pragma once

#include "index/lines.h"
#include "issue/issue.h"
#include "issue/report.h"

/* One language's sources, as the parts of the loop want them. */
typedef struct {
    TestPlan plan;
    Shelf shelf;
    Evidence evidence;
    Task task;
} Desk;

/* A program that fails because of the bug. */
typedef struct {
    ReproducedBy by;
    Example example;
    Languages languages; /* that may run it */
    const char *failure;
    bool has_own_check; /* what fails is an assertion of its own */
} Reproduction;

typedef struct {
    Arena *arena;
    const IssueSettings *issue;
    const MendingSettings *settings;
    int64_t deadline;
    Strings notes;
    Model *model; /* or NULL */
    Report report;
    BugReport told;
    Query query;
    LIST(Desk *) desks;
    Reproduction reproduction;
    IssueFindings *out;
} Dossier;

/* dossier.c */
void dossier_note(Dossier *dossier, const char *format, ...) PRINTF_LIKE(2);
void dossier_tell(const Dossier *dossier, const char *stage);
Desk *dossier_desk(Dossier *dossier, const Language *language);
void dossier_close_desks(const Dossier *dossier);
/* The lines of some leads, as suspects. Only those in the desk's language count. */
Suspects dossier_suspects(Dossier *dossier, Desk *desk, const Leads *leads);

/* examples.c: each is false if no block makes a program. */
bool example_in(Dossier *dossier, const Desk *desk, const CodeBlocks *blocks, bool is_test, Reproduction *out);
bool example_of_report(Dossier *dossier, Reproduction *out);

/* snippets.c: runs the report's example, and adds what it ran to the query. False only at an interrupt. */
bool snippets_run(Dossier *dossier, Error *err);
/* Has the model write a test, and keeps the first that fails as the bug would make it. */
void snippets_ask_for_test(Dossier *dossier, Desk *desk);

/* shortlist.c: the positions of the files that are worth a model's reading. */
Indexes shortlist_files(Dossier *dossier);
/* Its path and what it defines. */
const char *shortlist_outline(Arena *arena, const Ranking *ranking, const Entry *entry);

/* explaining.c: ranks the files and then the elements again, by what the model says of each, until a deadline. */
void explaining_rank(Dossier *dossier, int64_t deadline);
/* The lines that the model blames. */
Reasoning explaining_lines(Dossier *dossier, Desk *desk);

/* patching.c */
bool patching_run(Dossier *dossier, Desk *desk, Error *err);
