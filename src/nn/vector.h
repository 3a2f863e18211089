/* vector.h: the element-wise loops. They are compiled for each width of vector, and the processor's is chosen. */
#pragma once

#include <stddef.h>

#ifdef __clang__ /* Clang 14 gives such a function no symbol that another file can call */
#define VECTORISED
#elif defined(__x86_64__) && __GNUC__ >= 12 /* its levels have fused multiplication and addition too */
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#elif defined(__x86_64__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

/* into += scale from */
void vector_add(float *into, const float *from, float scale, size_t count);
void vector_scale(float *values, float scale, size_t count);
float vector_dot(const float *a, const float *b, size_t count);

void vector_sigmoid(float *values, size_t count);
void vector_tanh(float *values, size_t count);
/* Makes logits into odds against the likeliest, and gives their sum. Dividing by it would give the softmax. */
float vector_odds(float *logits, size_t count);
/* The position at which the running sum passes `target`. */
size_t vector_pick(const float *odds, size_t count, float target);
