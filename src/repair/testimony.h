/* testimony.h: what a model has to do with a patch's standing. Its word alone makes nothing sure. */
#pragma once

#include "parts/trial.h"

/* Of the patches that behave alike. */
typedef struct {
    const Candidate *guess;   /* the likeliest that a model wrote; or NULL */
    const Candidate *witness; /* the likeliest of another family than that one's; or NULL */
    bool is_disfavoured;
    bool has_opinion; /* some patch is disfavoured, among these or the others */
} Testimony;

Testimony testimony_on(const Trials *trials, const Trial *trial, bool (*backs)(const Trial *other, const Trial *trial));
/* What multiplies their support. */
double testimony_favour(const Testimony *testimony);
/* Lowers the trial's level if it is sure only by a model's word. */
void testimony_apply(const Testimony *testimony, Trial *trial);
