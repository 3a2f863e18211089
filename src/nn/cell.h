/* cell.h: one step of an LSTM's cell, for one sequence, after the products. */
#pragma once

#include <stddef.h>

/* The input, forget and output gates, and then the candidate. */
enum { GATES = 4 };

typedef struct {
    size_t size;
    float *gates;        /* [GATES][size] */
    const float *before; /* the memory */
    float *after;        /* may be `before`, if there is to be no way back */
    float *squashed;     /* of `after`; likewise, it may be the output */
} Cell;

/* The gates are given as sums, and left as activations. */
void cell_forward(const Cell *cell, float *output);
/* Leaves the gradient of those sums in the gates. `of_memory` is that of `after`, and is left as that of `before`. */
void cell_backward(const Cell *cell, const float *of_output, float *of_memory);
