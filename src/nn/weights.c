#include "nn/weights.h"

#include <math.h>

Tensor weights_add(Arena *arena, Weights *weights, const char *name, size_t rows, size_t columns) {
    Tensor tensor = {name, weights->count, rows, columns};
    LIST_PUSH(arena, &weights->tensors, tensor);
    weights->count += rows * columns;
    return tensor;
}

Matrix tensor_in(float *block, Tensor tensor) {
    return matrix_of(block + tensor.offset, tensor.rows, tensor.columns);
}

/* By Box and Muller's method. */
void weights_randomise(const Weights *weights, Tensor tensor, double deviation, Random *random) {
    for (size_t i = 0; i < tensor.rows * tensor.columns; i++) {
        double radius = sqrt(-2 * log(1 - random_fraction(random)));
        weights->values[tensor.offset + i] = (float)(deviation * radius * cos(2 * M_PI * random_fraction(random)));
    }
}
