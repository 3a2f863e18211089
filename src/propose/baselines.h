/* baselines.h: two narrow generators to compare the others with. They run only by name. */
#pragma once

#include "parts/parts.h"

/* After Kali: it only deletes a statement, forces a condition, or returns early. */
extern const Generator generator_disabling;
/* After Nopol: it only changes a condition, or puts a statement under one. */
extern const Generator generator_conditions;
