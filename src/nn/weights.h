/* weights.h: all of a network's weights in one block. Its gradient is another block of the same layout. */
#pragma once

#include "base/random.h"
#include "nn/matrix.h"

/* A matrix's place in such a block. */
typedef struct {
    const char *name;
    size_t offset, rows, columns;
} Tensor;

typedef struct {
    LIST(Tensor) tensors;
    size_t count;
    float *values; /* once every tensor has been added */
} Weights;

Tensor weights_add(Arena *arena, Weights *weights, const char *name, size_t rows, size_t columns);
Matrix tensor_in(float *block, Tensor tensor);
/* From a normal distribution around 0. */
void weights_randomise(const Weights *weights, Tensor tensor, double deviation, Random *random);
