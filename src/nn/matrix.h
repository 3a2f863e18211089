/* matrix.h: products of matrices, by OpenBLAS. It is loaded only when it is needed, so `darn run` starts without it. */
#pragma once

#include "base/error.h"

/* Before any other function here, and before any thread is started. Each product then runs on its caller's thread. */
bool matrix_load(Error *err);

/* A view, row by row. */
typedef struct {
    float *values;
    size_t rows, columns;
    size_t stride; /* from one row to the next */
    bool is_transposed;
} Matrix;

Matrix matrix_of(float *values, size_t rows, size_t columns);
Matrix matrix_rows(Matrix matrix, size_t first, size_t count);
Matrix matrix_columns(Matrix matrix, size_t first, size_t count);
/* Only for a factor of a product. */
Matrix matrix_transposed(Matrix matrix);
float *matrix_row(Matrix matrix, size_t row);

/* into = a b */
void matrix_multiply(Matrix into, Matrix a, Matrix b);
/* into += a b */
void matrix_add_product(Matrix into, Matrix a, Matrix b);
/* Sets each row to `row`. */
void matrix_fill_rows(Matrix into, const float *row);
/* Adds every row to `sums`. */
void matrix_sum_rows(float *sums, Matrix matrix);
