/* training.h: one `darn train`, from reading the code to the model in the store. */
#pragma once

#include "learn/course.h"
#include "parts/listener.h"

typedef struct {
    Sources sources;
    CourseSettings course;
    const char *store; /* a folder that exists */
    Listener listener;
} TrainingSettings;

typedef enum {
    TRAINING_FINISHED,
    TRAINING_OUT_OF_TIME, /* there is a model only if `is_saved` */
    TRAINING_INTERRUPTED,
} TrainingEnd;

typedef struct {
    Material material;
    TrainingEnd end;
    const char *path; /* of the model */
    bool is_saved;
    double share_before, share_done; /* of the course: by earlier runs, and by now */
    size_t steps[PHASE_COUNT];
    double held_out_loss; /* or NAN */
} Training;

/* On failure, any earlier model is as it was. */
bool training_run(Arena *arena, const TrainingSettings *settings, Training *out, Error *err);
