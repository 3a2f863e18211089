#include "learn/course.h"

#include <math.h>

enum { EMBEDDING = 64, HIDDEN = 128, CRITIC_EMBEDDING = 32, WIDEST_FILTER = 6, FILTERS = 32, ROLLOUTS = 4 };
enum { CRITIC_STEPS_A_ROUND = 3, BATCH_OF_A_ROUND = 32, HELD_OUT_DEALS = 8 };
/* More than this many mistakes in each line teach little. */
enum { MISTAKES_A_LINE = 200, LEAST_STEPS = 1500, WARMING_STEPS = 50 };

static const float LIKELIHOOD_RATE = 0.005F;
static const float POLICY_RATE = 0.0001F;
static const float CRITIC_RATE = 0.002F;
static const double SMOOTHING = 0.02;
/* As a multiple of the loss of a writer that draws at random. */
static const double DIVERGED_LOSS = 3;

/* A step's time on two cores, with some to spare, and each phase's share of the whole. */
static const struct { double ms, share; } phases[PHASE_COUNT] = {{18, 0.8}, {18, 0.05}, {350, 0.15}};

static void plan(Course *course) {
    const Material *material = course->material;
    size_t lines = material->own.count + material->similar.count;
    size_t useful_steps = MAX(lines * MISTAKES_A_LINE / BATCH_SIZE, LEAST_STEPS);
    double useful_ms = (double)useful_steps * phases[PHASE_LIKELIHOOD].ms / phases[PHASE_LIKELIHOOD].share;
    double allowed_ms = (double)course->settings.budget_ms * (course->settings.threads > 1 ? 1 : 0.5);
    size_t count = course->settings.is_only_likelihood ? 1 : PHASE_COUNT;
    for (size_t i = 0; i < count; i++)
        course->steps[i] = (size_t)ceil(MIN(useful_ms, allowed_ms) * phases[i].share / phases[i].ms);
}

Course course_open(Arena *arena, const Material *material, const CourseSettings *settings) {
    SeqganSettings networks = {
        .writer = {vocabulary_symbols(&material->vocabulary), EMBEDDING, HIDDEN, &script_conditioning},
        .critic = {SHOWN_SYMBOLS, CRITIC_EMBEDDING, WIDEST_FILTER, FILTERS},
        .likelihood_rate = settings->rate > 0 ? settings->rate : LIKELIHOOD_RATE,
        .policy_rate = POLICY_RATE,
        .critic_rate = CRITIC_RATE,
        .rollouts = ROLLOUTS,
        .threads = settings->threads,
        .seed = settings->seed,
    };
    Course course = {.material = material, .settings = *settings, .seqgan = seqgan_open(arena, &networks)};
    plan(&course);
    return course;
}

void course_close(Course *course) {
    seqgan_close(&course->seqgan);
    arena_release(&course->for_deal);
}

Phase course_phase(const Course *course) {
    size_t left = course->done;
    int phase = 0;
    while (phase < PHASE_COUNT && left >= course->steps[phase])
        left -= course->steps[phase++];
    return (Phase)phase;
}

double course_share_done(const Course *course) {
    double done = 0;
    double all = 0;
    size_t left = course->done;
    for (size_t i = 0; i < PHASE_COUNT; i++) {
        size_t steps = MIN(left, course->steps[i]);
        done += (double)steps * phases[i].ms;
        all += (double)course->steps[i] * phases[i].ms;
        left -= steps;
    }
    return done / all;
}

static Random random_for(const Course *course, char purpose, size_t number) {
    const uint64_t parts[] = {course->settings.seed, (uint64_t)purpose, number};
    return (Random){hash_more(HASH_START, (Str){(const char *)parts, sizeof parts})};
}

static bool deal(Course *course, size_t number) {
    if (course->deal_number == number + 1)
        return true;
    arena_release(&course->for_deal);
    course->deal_number = number + 1;
    Random random = random_for(course, 'd', number);
    return lessons_deal(&course->for_deal, course->material, false, &random, &course->deal);
}

static void smooth(double *mean, double value) {
    *mean = *mean == 0 ? value : *mean + SMOOTHING * (value - *mean);
}

/* The rate rises briefly, and then falls to nothing. */
static void imitate(Course *course, size_t turn) {
    Seqgan *seqgan = &course->seqgan;
    Sequences batch = course->deal.batches[turn];
    double warmth = MIN((double)(course->done + 1) / WARMING_STEPS, 1);
    double left = 1 - (double)course->done / (double)course->steps[PHASE_LIKELIHOOD];
    seqgan->by_likelihood.rate = seqgan->settings.likelihood_rate * (float)(warmth * left);
    double loss = seqgan_imitate(seqgan, batch) * (double)(batch.count * batch.length);
    smooth(&course->writer_loss, loss / (double)course->deal.symbols[turn]);
}

static void criticise(Course *course, size_t turn) {
    Sequences batch = lessons_widen(&course->for_deal, course->deal.batches[turn % BATCHES_IN_A_DEAL]);
    smooth(&course->critic_loss, seqgan_criticise(&course->seqgan, batch));
}

static void contend(Course *course, size_t turn) {
    Sequences batch = lessons_widen(&course->for_deal, course->deal.batches[turn]);
    smooth(&course->reward, seqgan_reinforce(&course->seqgan, sequences_part(batch, 0, BATCH_OF_A_ROUND)));
    for (size_t i = 0; i < CRITIC_STEPS_A_ROUND; i++)
        criticise(course, turn + i);
}

bool course_step(Course *course, Error *err) {
    static void (*const steps[PHASE_COUNT])(Course *, size_t) = {imitate, criticise, contend};
    Phase phase = course_phase(course);
    if (phase == PHASE_COUNT)
        return true;
    if (!deal(course, phase == PHASE_ADVERSARIAL ? course->done : course->done / BATCHES_IN_A_DEAL))
        return error_set(err, "the lines are too plain to learn from: hardly a mistake can be made in them");
    Random random = random_for(course, 's', course->done);
    seqgan_reseed(&course->seqgan, &random);
    steps[phase](course, course->done % BATCHES_IN_A_DEAL);
    course->done++;
    double worst = DIVERGED_LOSS * log((double)course->seqgan.writer.shape.symbols);
    if (course->writer_loss < worst && isfinite(course->critic_loss + course->reward))
        return true;
    error_record(err, 0, "the training diverged at step %zu", course->done);
    return error_hint(err, "try a --rate below %g, or another --seed", course->seqgan.settings.likelihood_rate);
}

double course_held_out_loss(const Course *course) {
    Room room = {0};
    Random random = {0};
    float worths[BATCH_SIZE * MOST_SCRIPT_SYMBOLS];
    for (size_t i = 0; i < COUNT(worths); i++)
        worths[i] = 1;
    double loss = 0;
    size_t symbols = 0;
    for (int i = 0; i < HELD_OUT_DEALS; i++) {
        Arena scratch = {0};
        Deal held;
        bool is_dealt = lessons_deal(&scratch, course->material, true, &random, &held);
        for (size_t j = 0; is_dealt && j < BATCHES_IN_A_DEAL; j++) {
            loss += lstm_loss(&course->seqgan.writer, &room, held.batches[j], worths, NULL);
            symbols += held.symbols[j];
        }
        arena_release(&scratch);
    }
    arena_release(&room.arena);
    return symbols ? loss / (double)symbols : NAN;
}
