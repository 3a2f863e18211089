#include "nn/cnn.h"

#include "nn/vector.h"

#include <math.h>

static const double DROPOUT = 0.25;
static const float FIRST_FILTER_BIAS = 0.1F; /* so that none begins dead */
static const float FIRST_GATE_BIAS = -2;     /* the highway begins nearly as the identity */

static size_t features_of(CnnShape shape) {
    return shape.widest * shape.filters;
}

static Matrix own(const Cnn *cnn, Tensor tensor) {
    return tensor_in(cnn->weights.values, tensor);
}

static void randomise(const Cnn *cnn, Random *random) {
    const Weights *weights = &cnn->weights;
    size_t features = features_of(cnn->shape);
    weights_randomise(weights, cnn->embeddings, 0.5, random);
    for (size_t i = 0; i < cnn->shape.widest; i++)
        weights_randomise(weights, cnn->filters[i], 1 / sqrt((double)cnn->filters[i].columns), random);
    weights_randomise(weights, cnn->highway, 1 / sqrt((double)features), random);
    weights_randomise(weights, cnn->to_logit, 1 / sqrt((double)features), random);
    for (size_t i = 0; i < features; i++) {
        own(cnn, cnn->filter_bias).values[i] = FIRST_FILTER_BIAS;
        own(cnn, cnn->highway_bias).values[i] = FIRST_GATE_BIAS;
    }
}

Cnn cnn_new(Arena *arena, CnnShape shape, Random *random) {
    Cnn cnn = {.shape = shape, .filters = ARENA_NEW(arena, Tensor, shape.widest)};
    Weights *weights = &cnn.weights;
    size_t features = features_of(shape);
    cnn.embeddings = weights_add(arena, weights, "embeddings", shape.symbols, shape.embedding);
    for (size_t width = 1; width <= shape.widest; width++)
        cnn.filters[width - 1] = weights_add(arena, weights, "filters", shape.filters, width * shape.embedding);
    cnn.filter_bias = weights_add(arena, weights, "filter_bias", 1, features);
    cnn.highway = weights_add(arena, weights, "highway", features, 2 * features);
    cnn.highway_bias = weights_add(arena, weights, "highway_bias", 1, 2 * features);
    cnn.to_logit = weights_add(arena, weights, "to_logit", 1, features);
    cnn.logit_bias = weights_add(arena, weights, "logit_bias", 1, 1);
    weights->values = ARENA_NEW(arena, float, weights->count);
    randomise(&cnn, random);
    return cnn;
}

/* All that the way back needs. But for the first, each matrix has a row for each sequence. */
typedef struct {
    const Cnn *cnn;
    Sequences batch;
    Matrix inputs; /* a row for each symbol */
    Matrix pooled;
    uint32_t *peaks; /* for each of those, the row of the inputs at which its window begins */
    Matrix highway;  /* the gates, and then what they let through */
    Matrix mixed;
} Pass;

VECTORISED static void keep_peaks(float *highest, uint32_t *peaks, const float *responses, uint32_t row, size_t count) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        peaks[i] = responses[i] > highest[i] ? row : peaks[i];
        highest[i] = responses[i] > highest[i] ? responses[i] : highest[i];
    }
}

/* The batch is filtered as one long sequence, and the windows that straddle two are not looked at. The most begins at
 * 0, which makes it a rectifier too. */
static void convolve(const Pass *pass, size_t width, Matrix responses) {
    const Cnn *cnn = pass->cnn;
    CnnShape shape = cnn->shape;
    size_t first_feature = (width - 1) * shape.filters;
    responses = matrix_rows(responses, 0, pass->inputs.rows - width + 1);
    matrix_fill_rows(responses, own(cnn, cnn->filter_bias).values + first_feature);
    for (size_t i = 0; i < width; i++) {
        Matrix slice = matrix_columns(own(cnn, cnn->filters[width - 1]), i * shape.embedding, shape.embedding);
        matrix_add_product(responses, matrix_rows(pass->inputs, i, responses.rows), matrix_transposed(slice));
    }
    for (size_t i = 0; i < pass->batch.count; i++) {
        size_t at = i * pass->pooled.columns + first_feature;
        for (size_t row = i * pass->batch.length; row + width <= (i + 1) * pass->batch.length; row++)
            keep_peaks(pass->pooled.values + at, pass->peaks + at, matrix_row(responses, row), (uint32_t)row,
                       shape.filters);
    }
}

static void mix(const Pass *pass) {
    size_t features = pass->pooled.columns;
    matrix_fill_rows(pass->highway, own(pass->cnn, pass->cnn->highway_bias).values);
    matrix_add_product(pass->highway, pass->pooled, own(pass->cnn, pass->cnn->highway));
    for (size_t row = 0; row < pass->batch.count; row++) {
        float *gates = matrix_row(pass->highway, row);
        float *changed = gates + features;
        const float *pooled = matrix_row(pass->pooled, row);
        float *mixed = matrix_row(pass->mixed, row);
        vector_sigmoid(gates, features);
        for (size_t i = 0; i < features; i++) {
            changed[i] = MAX(changed[i], 0);
            mixed[i] = gates[i] * changed[i] + (1 - gates[i]) * pooled[i];
        }
    }
}

static Pass forward(const Cnn *cnn, Room *room, Sequences batch) {
    size_t rows = batch.count * batch.length;
    size_t features = features_of(cnn->shape);
    room_clear(room);
    Pass pass = {.cnn = cnn, .batch = batch};
    pass.inputs = room_matrix(room, rows, cnn->shape.embedding);
    pass.pooled = room_zeros(room, batch.count, features);
    pass.peaks = room_take(room, batch.count * features, sizeof *pass.peaks);
    pass.highway = room_matrix(room, batch.count, 2 * features);
    pass.mixed = room_matrix(room, batch.count, features);
    for (size_t row = 0; row < rows; row++)
        matrix_fill_rows(matrix_rows(pass.inputs, row, 1), matrix_row(own(cnn, cnn->embeddings), batch.symbols[row]));
    Matrix responses = room_matrix(room, rows, cnn->shape.filters);
    for (size_t width = 1; width <= cnn->shape.widest; width++)
        convolve(&pass, width, responses);
    mix(&pass);
    return pass;
}

static float logit_of(const Pass *pass, size_t row) {
    const Cnn *cnn = pass->cnn;
    float sum = vector_dot(matrix_row(pass->mixed, row), own(cnn, cnn->to_logit).values, pass->mixed.columns);
    return sum + own(cnn, cnn->logit_bias).values[0];
}

void cnn_judge(const Cnn *cnn, Room *room, Sequences batch, float *chances) {
    Pass pass = forward(cnn, room, batch);
    for (size_t i = 0; i < batch.count; i++)
        chances[i] = logit_of(&pass, i);
    vector_sigmoid(chances, batch.count);
}

/* `slopes` has the gradient of what was mixed, and is left with that of what was pooled. */
static void unmix(const Pass *pass, Matrix slopes, float *gradient) {
    const Cnn *cnn = pass->cnn;
    size_t features = slopes.columns;
    for (size_t row = 0; row < slopes.rows; row++) {
        float *gates = matrix_row(pass->highway, row);
        float *changed = gates + features;
        const float *pooled = matrix_row(pass->pooled, row);
        float *slope = matrix_row(slopes, row);
        for (size_t i = 0; i < features; i++) {
            float gate = gates[i];
            gates[i] = slope[i] * (changed[i] - pooled[i]) * gate * (1 - gate);
            changed[i] = changed[i] > 0 ? slope[i] * gate : 0;
            slope[i] *= 1 - gate;
        }
    }
    matrix_sum_rows(tensor_in(gradient, cnn->highway_bias).values, pass->highway);
    matrix_add_product(tensor_in(gradient, cnn->highway), matrix_transposed(pass->pooled), pass->highway);
    matrix_add_product(slopes, pass->highway, matrix_transposed(own(cnn, cnn->highway)));
}

/* Only the window at each peak had a say. */
static void unconvolve(const Pass *pass, Room *room, Matrix slopes, float *gradient) {
    const Cnn *cnn = pass->cnn;
    Matrix of_inputs = room_zeros(room, pass->inputs.rows, pass->inputs.columns);
    for (size_t at = 0; at < slopes.rows * slopes.columns; at++) {
        if (pass->pooled.values[at] <= 0)
            continue;
        size_t feature = at % slopes.columns;
        size_t filter = feature % cnn->shape.filters;
        Tensor filters = cnn->filters[feature / cnn->shape.filters];
        float slope = slopes.values[at];
        tensor_in(gradient, cnn->filter_bias).values[feature] += slope;
        vector_add(matrix_row(tensor_in(gradient, filters), filter), matrix_row(pass->inputs, pass->peaks[at]), slope,
                   filters.columns);
        vector_add(matrix_row(of_inputs, pass->peaks[at]), matrix_row(own(cnn, filters), filter), slope,
                   filters.columns);
    }
    for (size_t row = 0; row < of_inputs.rows; row++)
        vector_add(matrix_row(tensor_in(gradient, cnn->embeddings), pass->batch.symbols[row]),
                   matrix_row(of_inputs, row), 1, of_inputs.columns);
}

/* Gives what each feature was multiplied by. */
static Matrix drop_out(const Pass *pass, Room *room, Random *random) {
    Matrix factors = room_matrix(room, pass->mixed.rows, pass->mixed.columns);
    for (size_t at = 0; at < factors.rows * factors.columns; at++) {
        factors.values[at] = random_fraction(random) < DROPOUT ? 0 : (float)(1 / (1 - DROPOUT));
        pass->mixed.values[at] *= factors.values[at];
    }
    return factors;
}

double cnn_loss(const Cnn *cnn, Room *room, Sequences batch, const float *truths, Random *random, float *gradient) {
    Pass pass = forward(cnn, room, batch);
    Matrix slopes = drop_out(&pass, room, random);
    double loss = 0;
    for (size_t row = 0; row < batch.count; row++) {
        double logit = logit_of(&pass, row);
        loss += MAX(logit, 0) + log1p(exp(-fabs(logit))) - logit * truths[row];
        if (!gradient)
            continue;
        float of_logit = (float)(1 / (1 + exp(-logit))) - truths[row];
        tensor_in(gradient, cnn->logit_bias).values[0] += of_logit;
        vector_add(tensor_in(gradient, cnn->to_logit).values, matrix_row(pass.mixed, row), of_logit, slopes.columns);
        for (size_t i = 0; i < slopes.columns; i++)
            matrix_row(slopes, row)[i] *= of_logit * own(cnn, cnn->to_logit).values[i];
    }
    if (gradient) {
        unmix(&pass, slopes, gradient);
        unconvolve(&pass, room, slopes, gradient);
    }
    return loss;
}
