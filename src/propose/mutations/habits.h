/* habits.h: the runs of tokens that a project's code has. A fix tends to make a line more like the rest. */
#pragma once

#include "base/map.h"
#include "source/shelf.h"

/* A zeroed one knows nothing. */
typedef struct {
    Map runs;
} Habits;

void habits_learn(Arena *arena, Habits *habits, const SourceFile *source);
/* From -1 to 1: the share of the runs that an edit makes which other lines have, less that of the runs it breaks. */
double habits_gain(Arena *scratch, const Habits *habits, const SourceFile *source, const Edit *edit);
bool habits_has_call(Arena *scratch, const Habits *habits, Str method);
