#include "learn/training.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "learn/snapshot.h"
#include "learn/trained.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { SNAPSHOT_EVERY_MS = 30000, MS_A_SECOND = 1000 };

typedef struct {
    const TrainingSettings *settings;
    Course course;
    const char *snapshot;
    int64_t deadline, begun_ms;
    Training *out;
} Run;

static void tell(const Run *run) {
    static const char *const stages[PHASE_COUNT] = {"learning by likelihood", "training the discriminator",
                                                    "learning against it"};
    const Course *course = &run->course;
    Phase phase = course_phase(course);
    if (phase == PHASE_COUNT)
        return;
    Arena scratch = {0};
    Buf detail = {.arena = &scratch};
    if (phase == PHASE_LIKELIHOOD)
        buf_format(&detail, "loss %.3f", course->writer_loss);
    else if (course->critic_loss > 0)
        buf_format(&detail, "its loss %.3f", course->critic_loss);
    if (course->reward > 0)
        buf_format(&detail, "  reward %.2f", course->reward);
    double share = course_share_done(course);
    double ms_for_all = (double)(clock_now_ms() - run->begun_ms) / (share - run->out->share_before);
    double left_ms = MIN(ms_for_all * (1 - share), clock_left_ms(run->deadline));
    buf_format(&detail, "  %.0fs left", left_ms / MS_A_SECOND);
    run->settings->listener.tell(run->settings->listener.self, stages[phase], str_trim(buf_str(&detail)).data);
    arena_release(&scratch);
}

static bool take_steps(Run *run, Error *err) {
    int64_t saved_ms = run->begun_ms = clock_now_ms();
    while (course_phase(&run->course) != PHASE_COUNT) {
        if (!course_step(&run->course, err)) {
            unlink(run->snapshot);
            return false;
        }
        tell(run);
        if (interrupt_is_pending() || !clock_left_ms(run->deadline))
            break;
        if (clock_now_ms() > saved_ms + SNAPSHOT_EVERY_MS) {
            if (!snapshot_save(&run->course, run->snapshot, err))
                return false;
            saved_ms = clock_now_ms();
        }
    }
    return true;
}

/* A model that is half trained is better than none, but may be worse than the one that is there. */
static bool keep(Run *run, Error *err) {
    Training *out = run->out;
    Course *course = &run->course;
    bool is_finished = course_phase(course) == PHASE_COUNT;
    if (!is_finished)
        out->end = interrupt_is_pending() ? TRAINING_INTERRUPTED : TRAINING_OUT_OF_TIME;
    out->share_done = course_share_done(course);
    memcpy(out->steps, course->steps, sizeof out->steps);
    if (!is_finished && !snapshot_save(course, run->snapshot, err))
        return false;
    bool is_usable = course_phase(course) > PHASE_LIKELIHOOD || !path_exists(out->path);
    if (out->end == TRAINING_INTERRUPTED || !is_usable)
        return true;
    out->held_out_loss = course_held_out_loss(course);
    Trained trained = {out->material.vocabulary, course->seqgan.writer};
    out->is_saved = trained_save(out->path, out->material.language, &trained, err);
    if (out->is_saved && is_finished)
        unlink(run->snapshot);
    return out->is_saved;
}

bool training_run(Arena *arena, const TrainingSettings *settings, Training *out, Error *err) {
    *out = (Training){.held_out_loss = NAN};
    Run run = {.settings = settings, .deadline = clock_now_ms() + settings->course.budget_ms, .out = out};
    settings->listener.tell(settings->listener.self, "reading the code", NULL);
    if (!matrix_load(err) || !material_gather(arena, &settings->sources, &out->material, err))
        return false;
    out->path = trained_path(arena, settings->store, out->material.language);
    if (!trained_may_replace(arena, out->path, err))
        return false;
    run.snapshot = str_format(arena, "%s.unfinished", out->path);
    run.course = course_open(arena, &out->material, &settings->course);
    Error why;
    if (path_exists(run.snapshot) && !snapshot_restore(&run.course, run.snapshot, &why))
        LIST_PUSH(arena, settings->sources.notes, str_format(arena, "the training began afresh: %s", why.text));
    out->share_before = course_share_done(&run.course);
    bool ok = take_steps(&run, err) && keep(&run, err);
    course_close(&run.course);
    return ok;
}
