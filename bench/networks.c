/* The writer's speed in symbols a second, as it trains and then as it samples. networks.py runs it beside PyTorch.
 *
 * build/bench_networks SYMBOLS EMBEDDING HIDDEN BATCH LENGTH THREADS STEPS */
#include "base/clock.h"
#include "nn/seqgan.h"

#include <stdio.h>
#include <stdlib.h>

enum { SYMBOLS, EMBEDDING, HIDDEN, BATCH, LENGTH, THREADS, STEPS, NUMBERS };
enum { WARMING_STEPS = 3 };

static void train(Seqgan *seqgan, Sequences batch) {
    seqgan_imitate(seqgan, batch);
}

static void sample(Seqgan *seqgan, Sequences batch) {
    seqgan_write(seqgan, batch);
}

static double rate_of(void (*step)(Seqgan *, Sequences), Seqgan *seqgan, Sequences batch, size_t steps) {
    for (int i = 0; i < WARMING_STEPS; i++)
        step(seqgan, batch);
    double start_ms = clock_precise_ms();
    for (size_t i = 0; i < steps; i++)
        step(seqgan, batch);
    return (double)(steps * batch.count * batch.length) * 1000 / (clock_precise_ms() - start_ms);
}

int main(int argc, char **argv) {
    size_t given[NUMBERS];
    for (int i = 0; i < NUMBERS; i++) {
        given[i] = argc == NUMBERS + 1 ? strtoul(argv[i + 1], NULL, 10) : 0;
        if (given[i] == 0) {
            fputs("usage: bench_networks SYMBOLS EMBEDDING HIDDEN BATCH LENGTH THREADS STEPS\n", stderr);
            return 2;
        }
    }
    Error err;
    if (!matrix_load(&err)) {
        fprintf(stderr, "%s\n", err.text);
        return 1;
    }
    Arena arena = {0};
    SeqganSettings settings = {.writer = {given[SYMBOLS], given[EMBEDDING], given[HIDDEN], NULL},
                               .critic = {1, 1, 1, 1},
                               .likelihood_rate = 0.001F,
                               .threads = given[THREADS]};
    Seqgan seqgan = seqgan_open(&arena, &settings);
    Sequences batch = sequences_new(&arena, given[BATCH], given[LENGTH]);
    seqgan_write(&seqgan, batch);
    double training = rate_of(train, &seqgan, batch, given[STEPS]);
    printf("%.0f %.0f\n", training, rate_of(sample, &seqgan, batch, given[STEPS]));
    seqgan_close(&seqgan);
    arena_release(&arena);
    return 0;
}
