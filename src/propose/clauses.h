/* clauses.h: the templates for a language of clauses and goals. The tree is as src/lang/prolog/grammar.c lists it. */
#pragma once

#include "propose/clauses/program.h"
#include "propose/mutations.h"

/* A unit is a goal, or a clause without its goals. */
void clauses_mutate(Program *program, const Node *unit, MutationRange range, const Demand *demand);

typedef struct {
    Edit edit;
    double prior;
    const char *summary;
} ClauseSlip;
typedef LIST(ClauseSlip) Slips;

/* The ways to mend a syntax error on a line that take more than one token put in or left out. */
Slips clauses_syntax_slips(Arena *arena, const Idioms *idioms, const SourceFile *source, long line);
