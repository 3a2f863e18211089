#include "nn/matrix.h"

#include "nn/vector.h"

#include <dlfcn.h>
#include <string.h>

/* The constants and the signature are those of CBLAS. */
enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };
static void (*sgemm)(int order, int a_form, int b_form, int m, int n, int k, float alpha, const float *a, int a_stride,
                     const float *b, int b_stride, float beta, float *c, int c_stride);

bool matrix_load(Error *err) {
    void *library = dlopen("libopenblas.so.0", RTLD_NOW);
    void (*set_threads)(int) = NULL;
    if (library) {
        *(void **)&sgemm = dlsym(library, "cblas_sgemm");
        *(void **)&set_threads = dlsym(library, "openblas_set_num_threads");
    }
    if (!sgemm || !set_threads)
        return error_set(err, "OpenBLAS cannot be loaded (on Debian: apt install libopenblas0-pthread)");
    set_threads(1); /* these products are small, so the cores are better spent on parts of a batch */
    return true;
}

Matrix matrix_of(float *values, size_t rows, size_t columns) {
    return (Matrix){values, rows, columns, columns, false};
}

Matrix matrix_rows(Matrix matrix, size_t first, size_t count) {
    return (Matrix){matrix_row(matrix, first), count, matrix.columns, matrix.stride, false};
}

Matrix matrix_columns(Matrix matrix, size_t first, size_t count) {
    return (Matrix){matrix.values + first, matrix.rows, count, matrix.stride, false};
}

Matrix matrix_transposed(Matrix matrix) {
    return (Matrix){matrix.values, matrix.columns, matrix.rows, matrix.stride, !matrix.is_transposed};
}

float *matrix_row(Matrix matrix, size_t row) {
    return matrix.values + row * matrix.stride;
}

static void product(Matrix into, Matrix a, Matrix b, float kept) {
    sgemm(ROW_MAJOR, a.is_transposed ? TRANSPOSED : AS_IT_IS, b.is_transposed ? TRANSPOSED : AS_IT_IS, (int)into.rows,
          (int)into.columns, (int)a.columns, 1, a.values, (int)a.stride, b.values, (int)b.stride, kept, into.values,
          (int)into.stride);
}

void matrix_multiply(Matrix into, Matrix a, Matrix b) {
    product(into, a, b, 0);
}

void matrix_add_product(Matrix into, Matrix a, Matrix b) {
    product(into, a, b, 1);
}

void matrix_fill_rows(Matrix into, const float *row) {
    for (size_t i = 0; i < into.rows; i++)
        memcpy(matrix_row(into, i), row, into.columns * sizeof *row);
}

void matrix_sum_rows(float *sums, Matrix matrix) {
    for (size_t i = 0; i < matrix.rows; i++)
        vector_add(sums, matrix_row(matrix, i), 1, matrix.columns);
}
