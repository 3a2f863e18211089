/* course.h: the steps of one training, and how far it has come. They are planned by count and not by the clock, and
 * each draws from its own number, so a seed gives one model however often the course is stopped. */
#pragma once

#include "learn/lessons.h"
#include "nn/seqgan.h"

typedef struct {
    uint64_t seed;
    size_t threads;
    int64_t budget_ms;
    float rate; /* 0 for the usual */
    bool is_only_likelihood;
} CourseSettings;

typedef enum { PHASE_LIKELIHOOD, PHASE_CRITIC, PHASE_ADVERSARIAL, PHASE_COUNT } Phase;

typedef struct {
    const Material *material;
    CourseSettings settings;
    Seqgan seqgan;
    size_t steps[PHASE_COUNT];
    size_t done; /* of them all */
    /* Each is smoothed, and 0 until it is known. The first is for each symbol. */
    double writer_loss, critic_loss, reward;

    Arena for_deal;
    Deal deal;
    size_t deal_number; /* plus 1 */
} Course;

Course course_open(Arena *arena, const Material *material, const CourseSettings *settings);
void course_close(Course *course);

/* PHASE_COUNT once it is over. */
Phase course_phase(const Course *course);
/* From 0 to 1, by the work that the steps take. */
double course_share_done(const Course *course);
/* False if a loss diverges, or the material is of no use. */
bool course_step(Course *course, Error *err);
/* For each symbol of the scripts for mistakes in lines that it was not trained on. NAN if there are none. */
double course_held_out_loss(const Course *course);
