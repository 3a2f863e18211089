/* lstm.h: a network that writes sequences: an embedding, an LSTM, and a softmax over the next symbol. */
#pragma once

#include "nn/room.h"
#include "nn/sequences.h"
#include "nn/weights.h"

typedef struct {
    size_t symbols, embedding, hidden;
} LstmShape;

typedef struct {
    LstmShape shape;
    Weights weights;
    Tensor embeddings; /* a row for each symbol, and one for the start */
    Tensor from_input, from_hidden, gate_bias, to_logits, logit_bias;
} Lstm;

Lstm lstm_new(Arena *arena, LstmShape shape, Random *random);

/* The negative log-likelihood of each symbol, times its entry in `worths`, [count][length], summed. Its gradient is
 * added to `gradient`, unless that is NULL. */
double lstm_loss(const Lstm *lstm, Room *room, Sequences batch, const float *worths, float *gradient);

/* Keeps the first `given` symbols of each sequence, and draws the rest. */
void lstm_complete(const Lstm *lstm, Room *room, Sequences batch, size_t given, Random *random);
