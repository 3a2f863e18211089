/* ledger.h: the trials of one search. No patch is judged twice. */
#pragma once

#include "base/map.h"
#include "repair/repair.h"

struct Ledger {
    Arena *arena;
    const Search *search;
    Findings *findings;
    Map cache;      /* from a normalised patch to its Trial */
    Trials waiting; /* not judged yet, the most promising first */
    Trials passed;
    double floor;      /* of the round */
    bool is_settled;   /* to search on would change nothing */
    bool awaits_model; /* it is yet to have its say */
    bool has_reasoned; /* about where the fault is */
    bool is_paused;    /* the other generators have stopped for that */
    int64_t start_ms, first_pass_ms;
};

/* The trial of a candidate's patch: a new one, which waits, or the known one with the better claim to it. NULL if it
 * touches what may not be patched. */
Trial *ledger_admit(Ledger *ledger, const Candidate *candidate);
/* Gives a generator its turn, and admits what it proposes. The round is completed here. */
Trials ledger_propose(Ledger *ledger, const Generator *generator, Round round);
void ledger_locate(const Ledger *ledger);
/* NULL if the patch is new. */
Trial *ledger_find(const Ledger *ledger, const Patch *patch);
void ledger_sort_waiting(Ledger *ledger);
/* They need not be the first that wait. */
bool ledger_judge(Ledger *ledger, Trial *const *trials, size_t count, Error *err);
/* Whether a patch is to wait for the model, as one does that is not sure and that no model has backed. */
bool ledger_holds_back(const Ledger *ledger, const Trial *trial);
/* Offers those that were judged and not yet refused, in order, until one is taken. */
bool ledger_offer(const Ledger *ledger, const Trials *trials, Level least, Error *err);
bool ledger_has_time(const Ledger *ledger);
