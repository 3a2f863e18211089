#include "learn/snapshot.h"

#include "learn/archive.h"

enum { OPTIMISERS = 3, BLOCKS = 3 + 2 * OPTIMISERS };
static const char KIND[] = "training";

typedef struct {
    float *values;
    size_t count;
} Block;

/* All that the next step depends on. */
typedef struct {
    Block blocks[BLOCKS];
    size_t *counts[PHASE_COUNT + 1 + OPTIMISERS];
} State;

static State state_of(Course *course) {
    Seqgan *seqgan = &course->seqgan;
    size_t writer = seqgan->writer.weights.count;
    size_t critic = seqgan->critic.weights.count;
    return (State){
        {{seqgan->writer.weights.values, writer},
         {seqgan->roller.weights.values, writer},
         {seqgan->critic.weights.values, critic},
         {seqgan->by_likelihood.means, writer},
         {seqgan->by_likelihood.squares, writer},
         {seqgan->by_policy.means, writer},
         {seqgan->by_policy.squares, writer},
         {seqgan->of_critic.means, critic},
         {seqgan->of_critic.squares, critic}},
        {&course->steps[PHASE_LIKELIHOOD], &course->steps[PHASE_CRITIC], &course->steps[PHASE_ADVERSARIAL],
         &course->done, &seqgan->by_likelihood.steps, &seqgan->by_policy.steps, &seqgan->of_critic.steps},
    };
}

/* Of all but the budget, which may differ from run to run. */
static Str fingerprint(Arena *arena, const Course *course) {
    const CourseSettings *settings = &course->settings;
    return str_from(str_format(arena, "%s %jx %ju %zu %g %d %zu", DARN_VERSION, (uintmax_t)course->material->digest,
                               (uintmax_t)settings->seed, settings->threads, settings->rate,
                               settings->is_only_likelihood, course->seqgan.writer.weights.count));
}

bool snapshot_save(Course *course, const char *path, Error *err) {
    Arena scratch = {0};
    State state = state_of(course);
    Buf archive = archive_begin(&scratch, KIND);
    archive_add_text(&archive, fingerprint(&scratch, course));
    for (size_t i = 0; i < COUNT(state.counts); i++)
        archive_add_number(&archive, *state.counts[i]);
    for (size_t i = 0; i < BLOCKS; i++)
        archive_add_floats(&archive, state.blocks[i].values, state.blocks[i].count);
    bool ok = archive_save(&archive, path, err);
    arena_release(&scratch);
    return ok;
}

static bool is_whole(const State *state, Fields fields) {
    for (size_t i = 0; i < COUNT(state->counts); i++)
        archive_number(&fields);
    for (size_t i = 0; i < BLOCKS; i++)
        if (archive_text(&fields).len != state->blocks[i].count * sizeof(float))
            return false;
    return true;
}

bool snapshot_restore(Course *course, const char *path, Error *err) {
    Arena scratch = {0};
    State state = state_of(course);
    Fields fields;
    bool ok = archive_open(&scratch, path, KIND, &fields, err);
    if (ok && !(str_equal(archive_text(&fields), fingerprint(&scratch, course)) && is_whole(&state, fields)))
        ok = error_set(err, "the code or the flags have changed since the last one was stopped");
    for (size_t i = 0; ok && i < COUNT(state.counts); i++)
        *state.counts[i] = archive_number(&fields);
    for (size_t i = 0; ok && i < BLOCKS; i++)
        archive_floats(&fields, state.blocks[i].values, state.blocks[i].count);
    arena_release(&scratch);
    return ok;
}
