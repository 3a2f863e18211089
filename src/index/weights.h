/* weights.h: what each signal is worth, as a logarithm of the odds. docs/reports.md says how they were set. */
#pragma once

#include "index/signals.h"

double weigh_element(const Signals *signals);
/* `best_element` is the weight of the file's best. */
double weigh_file(const Signals *signals, double best_element);

/* Whether anything in the query bears on it. */
bool signals_bear(const Signals *signals);
/* Its strongest signals, in words. `file` is NULL to tell only of an element. */
const char *signals_phrase(Arena *arena, const Signals *file, const Signals *element);
