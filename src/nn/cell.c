#include "nn/cell.h"

#include "nn/vector.h"

VECTORISED void cell_forward(const Cell *cell, float *output) {
    size_t size = cell->size;
    float *input = cell->gates;
    const float *forget = input + size;
    const float *release = forget + size;
    float *candidate = input + (GATES - 1) * size;
    vector_sigmoid(input, (GATES - 1) * size);
    vector_tanh(candidate, size);
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        cell->after[i] = forget[i] * cell->before[i] + input[i] * candidate[i];
        cell->squashed[i] = cell->after[i];
    }
    vector_tanh(cell->squashed, size);
#pragma omp simd
    for (size_t i = 0; i < size; i++)
        output[i] = release[i] * cell->squashed[i];
}

VECTORISED void cell_backward(const Cell *cell, const float *of_output, float *of_memory) {
    size_t size = cell->size;
    float *input = cell->gates;
    float *forget = input + size;
    float *release = forget + size;
    float *candidate = release + size;
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        float squashed = cell->squashed[i];
        float of_after = of_memory[i] + of_output[i] * release[i] * (1 - squashed * squashed);
        float of_candidate = of_after * input[i];
        of_memory[i] = of_after * forget[i];
        input[i] = of_after * candidate[i] * input[i] * (1 - input[i]);
        forget[i] = of_after * cell->before[i] * forget[i] * (1 - forget[i]);
        release[i] = of_output[i] * squashed * release[i] * (1 - release[i]);
        candidate[i] = of_candidate * (1 - candidate[i] * candidate[i]);
    }
}
