/* cnn.h: a network that tells real sequences from written ones: an embedding, filters of several widths, the most of
 * each over time, a highway layer, dropout, and a sigmoid. */
#pragma once

#include "nn/room.h"
#include "nn/sequences.h"
#include "nn/weights.h"

typedef struct {
    size_t symbols, embedding;
    size_t widest;  /* there are filters of each width up to this, which no sequence may be shorter than */
    size_t filters; /* of each width */
} CnnShape;

typedef struct {
    CnnShape shape;
    Weights weights;
    Tensor embeddings;
    Tensor *filters; /* for each width: [filters][width][embedding] */
    Tensor filter_bias;
    Tensor highway, highway_bias; /* to the gates, and then to what they let through */
    Tensor to_logit, logit_bias;
} Cnn;

Cnn cnn_new(Arena *arena, CnnShape shape, Random *random);

/* For each sequence, the chance that it is real. */
void cnn_judge(const Cnn *cnn, Room *room, Sequences batch, float *chances);

/* The cross-entropy with `truths`, each 0 or 1, summed, under dropout. Its gradient is added to `gradient`, unless that
 * is NULL. */
double cnn_loss(const Cnn *cnn, Room *room, Sequences batch, const float *truths, Random *random, float *gradient);
