/* seqgan.h: training a writer of sequences, first by likelihood and then against a critic. Each batch is shared out
 * among threads, and one seed gives one result for one number of them. */
#pragma once

#include "nn/adam.h"
#include "nn/cnn.h"
#include "nn/lstm.h"

typedef struct {
    LstmShape writer;
    CnnShape critic;
    float likelihood_rate, policy_rate, critic_rate;
    size_t rollouts, threads;
    uint64_t seed;
} SeqganSettings;

typedef struct SeqganThread SeqganThread;

typedef struct {
    SeqganSettings settings;
    Lstm writer;
    Lstm roller; /* makes the roll-outs, and follows the writer slowly */
    Cnn critic;
    Adam by_likelihood, by_policy, of_critic;
    SeqganThread *threads;
} Seqgan;

Seqgan seqgan_open(Arena *arena, const SeqganSettings *settings);
void seqgan_close(const Seqgan *seqgan);
/* After this, what it draws does not depend on what it drew before. */
void seqgan_reseed(const Seqgan *seqgan, Random *random);

/* Fills the batch with the writer's sequences. */
void seqgan_write(const Seqgan *seqgan, Sequences batch);

/* Each takes one step, and gives a mean from before it: NAN, with no step, if training has diverged. */

/* The loss for each symbol, padding included. */
double seqgan_imitate(Seqgan *seqgan, Sequences real);
/* The critic's loss for each sequence, on these and as many of the writer's. */
double seqgan_criticise(Seqgan *seqgan, Sequences real);
/* The reward for each symbol of a batch that it writes into `room`: what the critic makes of the roll-outs from there.
 */
double seqgan_reinforce(Seqgan *seqgan, Sequences room);
