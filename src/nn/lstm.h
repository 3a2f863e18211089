/* lstm.h: a network that writes sequences: embeddings, an LSTM, and a softmax over the next symbol. */
#pragma once

#include "nn/conditioning.h"
#include "nn/room.h"
#include "nn/weights.h"

typedef struct {
    size_t symbols, embedding, hidden;
    const Conditioning *conditioning; /* with NULL, it reads only its own last symbol */
} LstmShape;

typedef struct {
    LstmShape shape;
    Weights weights;
    Tensor embeddings; /* a row for each cue */
    Tensor from_input, from_hidden, gate_bias, to_logits, logit_bias;
} Lstm;

/* With no `random`, the weights are left at 0. */
Lstm lstm_new(Arena *arena, LstmShape shape, Random *random);
size_t lstm_lead(const Lstm *lstm);

/* The negative log-likelihood of each symbol, times its entry in `worths`, [count][length], summed. Its gradient is
 * added to `gradient`, unless that is NULL. Padding counts for nothing. */
double lstm_loss(const Lstm *lstm, Room *room, Sequences batch, const float *worths, float *gradient);

/* Keeps the first `given` symbols of each sequence, and draws the rest. */
void lstm_complete(const Lstm *lstm, Room *room, Sequences batch, size_t given, Random *random);

/* Writing a step at a time. Each matrix has a row for each sequence. */
typedef struct {
    Matrix memories, outputs;
    Matrix inputs, gates, logits;
} LstmState;

LstmState lstm_begin(const Lstm *lstm, Room *room, size_t count);
/* Takes the first `batch.count` rows through a step, which counts from the start of the lead. */
void lstm_advance(const Lstm *lstm, const LstmState *state, Sequences batch, size_t step);
void lstm_predict(const Lstm *lstm, const LstmState *state, size_t count);
