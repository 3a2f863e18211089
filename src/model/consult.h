/* consult.h: putting one of the prompts to the task's model. */
#pragma once

#include "model/brief.h"
#include "model/model.h"

typedef struct {
    const char *prompt; /* by name */
    Fillings fillings;  /* beside those that the brief supplies */
    size_t samples;
    Width width;
    Strings history; /* the turns so far; the oldest are cut short if they do not all fit */
} Question;

typedef struct {
    Strings texts; /* none if the model could not be asked */
    Brief brief;   /* what it was shown */
} Answers;

/* A prompt that overflows is made shorter, and never sent again as it was. */
Answers consult(const Task *task, const Suspects *suspects, const Question *question);

/* A patch, as a model is shown it. */
const char *patch_shown(Arena *arena, const Patch *patch);
/* What is longer is cut. */
size_t consult_room_for_a_filling(const Model *model);
