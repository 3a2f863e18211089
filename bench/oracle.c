/* SeqGAN's synthetic check. A random LSTM is the oracle, and says how surprising it finds the writer's sequences.
 *
 * build/bench_oracle */
#include "nn/seqgan.h"

#include <stdio.h>

enum { SYMBOLS = 500, SIZE = 32, LENGTH = 20, BATCH = 64, BATCHES = 156, SEEDS = 3 };
enum { LIKELIHOOD_EPOCHS = 20, CRITIC_EPOCHS = 3, ROUNDS = 100, CRITIC_STEPS_A_ROUND = 10 };

typedef struct {
    Arena arena;
    Room room;
    Random random;
    Lstm oracle;
    Sequences real, unseen, written;
    float *worths;
    Seqgan seqgan;
} Experiment;

static double mean_loss(Experiment *experiment, const Lstm *judge, Sequences all) {
    double sum = 0;
    for (size_t first = 0; first < all.count; first += BATCH)
        sum += lstm_loss(judge, &experiment->room, sequences_part(all, first, BATCH), experiment->worths, NULL);
    return sum / (double)(all.count * all.length);
}

/* A writer can please the oracle by repeating itself, and the second figure shows that. */
static void report(Experiment *experiment) {
    seqgan_write(&experiment->seqgan, experiment->written);
    printf(" %.2f (%.2f) |", mean_loss(experiment, &experiment->oracle, experiment->written),
           mean_loss(experiment, &experiment->seqgan.writer, experiment->unseen));
    fflush(stdout);
}

static Sequences from_the_oracle(Experiment *experiment) {
    Sequences all = sequences_new(&experiment->arena, BATCHES * BATCH, LENGTH);
    lstm_complete(&experiment->oracle, &experiment->room, all, 0, &experiment->random);
    return all;
}

static void prepare(Experiment *experiment, uint64_t seed) {
    Arena *arena = &experiment->arena;
    LstmShape shape = {SYMBOLS, SIZE, SIZE, NULL};
    experiment->random = (Random){~seed};
    experiment->oracle = lstm_new(arena, shape, &experiment->random);
    const Weights *weights = &experiment->oracle.weights;
    for (size_t i = 0; i < weights->tensors.count; i++)
        weights_randomise(weights, weights->tensors.items[i], 1, &experiment->random);
    experiment->real = from_the_oracle(experiment);
    experiment->unseen = from_the_oracle(experiment);
    experiment->written = sequences_new(arena, BATCHES * BATCH, LENGTH);
    experiment->worths = ARENA_NEW(arena, float, BATCH *LENGTH);
    for (size_t i = 0; i < BATCH * LENGTH; i++)
        experiment->worths[i] = 1;
    SeqganSettings settings = {.writer = shape,
                               .critic = {.symbols = SYMBOLS, .embedding = SIZE, .widest = 4, .filters = 32},
                               .likelihood_rate = 0.01F,
                               .policy_rate = 0.002F,
                               .critic_rate = 0.001F,
                               .rollouts = 4,
                               .threads = 2,
                               .seed = seed};
    experiment->seqgan = seqgan_open(arena, &settings);
}

static Sequences some_real(Experiment *experiment) {
    return sequences_part(experiment->real, random_below(&experiment->random, BATCHES) * BATCH, BATCH);
}

static void run(Experiment *experiment) {
    Seqgan *seqgan = &experiment->seqgan;
    report(experiment);
    for (int i = 0; i < LIKELIHOOD_EPOCHS * BATCHES; i++)
        seqgan_imitate(seqgan, some_real(experiment));
    report(experiment);
    for (int i = 0; i < CRITIC_EPOCHS * BATCHES; i++)
        seqgan_criticise(seqgan, some_real(experiment));
    for (int round = 0; round < ROUNDS; round++) {
        seqgan_reinforce(seqgan, sequences_part(experiment->written, 0, BATCH));
        for (int i = 0; i < CRITIC_STEPS_A_ROUND; i++)
            seqgan_criticise(seqgan, some_real(experiment));
    }
    report(experiment);
}

int main(void) {
    Error err;
    if (!matrix_load(&err)) {
        fprintf(stderr, "%s\n", err.text);
        return 1;
    }
    puts("| seed | random | likelihood | adversarial |\n| --- | --- | --- | --- |");
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        Experiment experiment = {0};
        prepare(&experiment, seed);
        printf("| %u |", seed);
        run(&experiment);
        putchar('\n');
        seqgan_close(&experiment.seqgan);
        arena_release(&experiment.room.arena);
        arena_release(&experiment.arena);
    }
    return 0;
}
