/* rank.h: which patches to put first. */
#pragma once

#include "parts/trial.h"

/* Assesses the trials and sorts them, best first. */
void rank_trials(Trials *trials);

/* Of ranked trials, the first `most` that passed and that differ in behaviour. */
Trials rank_distinct(Arena *arena, const Trials *ranked, size_t most);
