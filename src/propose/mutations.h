/* mutations.h: the templates for failing tests. They know nothing of the failure but where it may be. */
#pragma once

#include "parts/parts.h"

typedef enum {
    MUTATE_IN_ALL_WAYS,
    MUTATE_WHOLE_STATEMENTS, /* only delete one, or insert or substitute one from elsewhere */
    MUTATE_BY_DISABLING,     /* only delete one, force a condition, or return early */
    MUTATE_CONDITIONS,       /* only change one, or put a statement under one */
} MutationRange;

/* What is asked of the families at one unit. */
typedef struct {
    double least, most;   /* the priors that are wanted in this round, before the place is weighed in */
    double prior_weight;  /* of the place, by the first evidence */
    double urgent_weight; /* and by all that is known now */
    Candidates *out;
} Demand;

/* What the priors at a suspect are multiplied by. */
double suspect_weight(const Suspects *suspects, size_t index);

typedef struct Mutator Mutator;
Mutator *mutator_create(Arena *arena, const Task *task, MutationRange range);
/* Adds those that are as promising as the round's floor, and that it has not proposed before. */
void mutator_propose(Mutator *mutator, const Round *round, Candidates *out);
