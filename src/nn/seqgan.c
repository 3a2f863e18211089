#include "nn/seqgan.h"

#include "base/parallel.h"
#include "nn/vector.h"

#include <math.h>
#include <string.h>

static const float KEPT_OF_THE_ROLLER = 0.8F;

struct SeqganThread {
    Room for_networks, for_batches;
    Random random;
    float *gradient; /* with room for either network's */
    double sum;
};

Seqgan seqgan_open(Arena *arena, const SeqganSettings *settings) {
    Random random = {settings->seed};
    Seqgan seqgan = {.settings = *settings, .threads = ARENA_NEW(arena, SeqganThread, settings->threads)};
    seqgan.writer = lstm_new(arena, settings->writer, &random);
    seqgan.roller = lstm_new(arena, settings->writer, &random);
    seqgan.critic = cnn_new(arena, settings->critic, &random);
    seqgan.by_likelihood = adam_for(arena, &seqgan.writer.weights, settings->likelihood_rate);
    seqgan.by_policy = adam_for(arena, &seqgan.writer.weights, settings->policy_rate);
    seqgan.of_critic = adam_for(arena, &seqgan.critic.weights, settings->critic_rate);
    for (SeqganThread *thread = seqgan.threads; thread < seqgan.threads + settings->threads; thread++)
        thread->gradient = ARENA_NEW(arena, float, MAX(seqgan.writer.weights.count, seqgan.critic.weights.count));
    seqgan_reseed(&seqgan, &random);
    return seqgan;
}

void seqgan_reseed(const Seqgan *seqgan, Random *random) {
    for (size_t i = 0; i < seqgan->settings.threads; i++)
        seqgan->threads[i].random = (Random){random_below(random, SIZE_MAX)};
}

void seqgan_close(const Seqgan *seqgan) {
    for (size_t i = 0; i < seqgan->settings.threads; i++) {
        arena_release(&seqgan->threads[i].for_networks.arena);
        arena_release(&seqgan->threads[i].for_batches.arena);
    }
}

/* What one thread does with its part of a batch. It gives a sum. */
typedef double Work(const Seqgan *seqgan, SeqganThread *thread, Sequences part);

typedef struct {
    const Seqgan *seqgan;
    Sequences batch;
    Work *work;
    size_t weights; /* in the gradient */
} Sharing;

static void work_on_part(void *shared, size_t index) {
    const Sharing *sharing = shared;
    size_t threads = sharing->seqgan->settings.threads;
    SeqganThread *thread = &sharing->seqgan->threads[index];
    size_t first = sharing->batch.count * index / threads;
    size_t count = sharing->batch.count * (index + 1) / threads - first;
    room_clear(&thread->for_batches);
    memset(thread->gradient, 0, sharing->weights * sizeof(float));
    thread->sum = count ? sharing->work(sharing->seqgan, thread, sequences_part(sharing->batch, first, count)) : 0;
}

/* `terms` is how many the threads' sums and gradients are over. */
static double step(const Seqgan *seqgan, Sequences batch, Work *work, size_t terms, Adam *adam,
                   const Weights *weights) {
    parallel_run(seqgan->settings.threads, work_on_part, &(Sharing){seqgan, batch, work, weights->count});
    SeqganThread *first = seqgan->threads;
    for (size_t i = 1; i < seqgan->settings.threads; i++) {
        vector_add(first->gradient, seqgan->threads[i].gradient, 1, weights->count);
        first->sum += seqgan->threads[i].sum;
    }
    vector_scale(first->gradient, 1 / (float)terms, weights->count);
    return adam_step(adam, weights, first->gradient) ? first->sum / (double)terms : NAN;
}

static float *floats(SeqganThread *thread, size_t count, float value) {
    float *all = room_take(&thread->for_batches, count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = value;
    return all;
}

static Sequences copy_of(SeqganThread *thread, Sequences part) {
    size_t bytes = part.count * part.length * sizeof(Symbol);
    part.symbols = memcpy(room_take(&thread->for_batches, bytes, 1), part.symbols, bytes);
    return part;
}

/* What the critic is given for them. */
static Sequences shown(const Seqgan *seqgan, SeqganThread *thread, Sequences part) {
    const Conditioning *conditioning = seqgan->settings.writer.conditioning;
    if (!conditioning)
        return part;
    Sequences all = {.count = part.count, .length = conditioning->lead + part.length};
    all.symbols = room_take(&thread->for_batches, all.count * all.length, sizeof(Symbol));
    for (size_t i = 0; i < part.count; i++)
        conditioning->show(draft_of(part, i, part.length), sequence_at(all, i));
    return all;
}

static double write_part(const Seqgan *seqgan, SeqganThread *thread, Sequences part) {
    lstm_complete(&seqgan->writer, &thread->for_networks, part, 0, &thread->random);
    return 0;
}

void seqgan_write(const Seqgan *seqgan, Sequences batch) {
    parallel_run(seqgan->settings.threads, work_on_part, &(Sharing){seqgan, batch, write_part, 0});
}

static double imitate_part(const Seqgan *seqgan, SeqganThread *thread, Sequences part) {
    const float *worths = floats(thread, part.count * part.length, 1);
    return lstm_loss(&seqgan->writer, &thread->for_networks, part, worths, thread->gradient);
}

double seqgan_imitate(Seqgan *seqgan, Sequences real) {
    return step(seqgan, real, imitate_part, real.count * real.length, &seqgan->by_likelihood, &seqgan->writer.weights);
}

static double criticise_part(const Seqgan *seqgan, SeqganThread *thread, Sequences real) {
    Sequences written = copy_of(thread, real);
    write_part(seqgan, thread, written);
    Room *room = &thread->for_networks;
    double loss = cnn_loss(&seqgan->critic, room, shown(seqgan, thread, real), floats(thread, real.count, 1),
                           &thread->random, thread->gradient);
    return loss + cnn_loss(&seqgan->critic, room, shown(seqgan, thread, written), floats(thread, real.count, 0),
                           &thread->random, thread->gradient);
}

double seqgan_criticise(Seqgan *seqgan, Sequences real) {
    return step(seqgan, real, criticise_part, 2 * real.count, &seqgan->of_critic, &seqgan->critic.weights);
}

/* [count][length]. The roll-outs go from the last symbol back, so that each leaves what the next must keep. */
static float *rewards_for(const Seqgan *seqgan, SeqganThread *thread, Sequences part) {
    float *rewards = floats(thread, part.count * part.length, 0);
    float *chances = floats(thread, part.count, 0);
    Sequences rolled = copy_of(thread, part);
    for (size_t given = part.length; given > 0; given--) {
        size_t rollouts = given == part.length ? 1 : seqgan->settings.rollouts;
        for (size_t rollout = 0; rollout < rollouts; rollout++) {
            lstm_complete(&seqgan->roller, &thread->for_networks, rolled, given, &thread->random);
            cnn_judge(&seqgan->critic, &thread->for_networks, shown(seqgan, thread, rolled), chances);
            for (size_t i = 0; i < part.count; i++)
                rewards[i * part.length + given - 1] += chances[i] / (float)rollouts;
        }
    }
    return rewards;
}

/* Each symbol is worth what it adds to the reward of those before it. That has the expected gradient of the reward
 * itself, with far less noise. */
static double reinforce_part(const Seqgan *seqgan, SeqganThread *thread, Sequences part) {
    write_part(seqgan, thread, part);
    float *rewards = rewards_for(seqgan, thread, part);
    double sum = 0;
    float at_the_start = 0;
    for (size_t i = 0; i < part.count; i++)
        at_the_start += rewards[i * part.length] / (float)part.count;
    for (size_t at = part.count * part.length; at-- > 0;) {
        sum += rewards[at];
        rewards[at] -= at % part.length ? rewards[at - 1] : at_the_start;
    }
    lstm_loss(&seqgan->writer, &thread->for_networks, part, rewards, thread->gradient);
    return sum;
}

double seqgan_reinforce(Seqgan *seqgan, Sequences room) {
    const Weights *writer = &seqgan->writer.weights;
    float kept = seqgan->by_policy.steps ? KEPT_OF_THE_ROLLER : 0;
    vector_scale(seqgan->roller.weights.values, kept, writer->count);
    vector_add(seqgan->roller.weights.values, writer->values, 1 - kept, writer->count);
    return step(seqgan, room, reinforce_part, room.count * room.length, &seqgan->by_policy, writer);
}
