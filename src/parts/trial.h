/* trial.h: a candidate with all that the search has learnt of it. */
#pragma once

#include "parts/candidate.h"

typedef struct {
    Candidate candidate;
    const Candidate *echo; /* the same patch from another family, where one of the two is a guess; or NULL */
    double urgency;        /* how soon to judge it: its promise, less for what it costs */
    bool judged;           /* if not, the verdict is zeroed */
    Verdict verdict;
    double support; /* the odds of the patches that behave as it does, pooled */
    double score;   /* from 0 to 1: its claim to be the real fix, beside the other trials */
    Level level;
    const char *refusal; /* why the way in did not take it, or NULL */
    Level refused_level;
    bool is_ruled_out;       /* that refusal is final */
    bool is_disfavoured;     /* a model's opinion was that it does not give what was meant */
    bool is_backed_by_model; /* a guess behaves as it does */
    size_t order;            /* when it was proposed; breaks ties */
} Trial;
typedef LIST(Trial *) Trials;

/* By the tests, and then by the prior. */
bool trial_is_fitter(const Trial *trial, const Trial *other);
