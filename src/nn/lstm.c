#include "nn/lstm.h"

#include "nn/cell.h"
#include "nn/vector.h"

#include <math.h>

static const double FIRST_DEVIATION = 0.1;

Lstm lstm_new(Arena *arena, LstmShape shape, Random *random) {
    Lstm lstm = {.shape = shape};
    Weights *weights = &lstm.weights;
    lstm.embeddings = weights_add(arena, weights, "embeddings", shape.symbols + 1, shape.embedding);
    lstm.from_input = weights_add(arena, weights, "from_input", shape.embedding, GATES * shape.hidden);
    lstm.from_hidden = weights_add(arena, weights, "from_hidden", shape.hidden, GATES * shape.hidden);
    lstm.gate_bias = weights_add(arena, weights, "gate_bias", 1, GATES * shape.hidden);
    lstm.to_logits = weights_add(arena, weights, "to_logits", shape.hidden, shape.symbols);
    lstm.logit_bias = weights_add(arena, weights, "logit_bias", 1, shape.symbols);
    weights->values = ARENA_NEW(arena, float, weights->count);
    const Tensor drawn[] = {lstm.embeddings, lstm.from_input, lstm.from_hidden, lstm.to_logits};
    for (size_t i = 0; i < COUNT(drawn); i++)
        weights_randomise(weights, drawn[i], FIRST_DEVIATION, random);
    return lstm;
}

static Matrix own(const Lstm *lstm, Tensor tensor) {
    return tensor_in(lstm->weights.values, tensor);
}

static size_t symbol_before(const Lstm *lstm, Sequences batch, size_t index, size_t step) {
    return step ? sequence_at(batch, index)[step - 1] : lstm->shape.symbols;
}

static void embed(const Lstm *lstm, Sequences batch, size_t step, Matrix inputs) {
    for (size_t i = 0; i < batch.count; i++)
        matrix_fill_rows(matrix_rows(inputs, i, 1),
                         matrix_row(own(lstm, lstm->embeddings), symbol_before(lstm, batch, i, step)));
}

static void begin_gates(const Lstm *lstm, Matrix inputs, Matrix gates) {
    matrix_fill_rows(gates, own(lstm, lstm->gate_bias).values);
    matrix_add_product(gates, inputs, own(lstm, lstm->from_input));
}

static void find_logits(const Lstm *lstm, Matrix outputs, Matrix logits) {
    matrix_fill_rows(logits, own(lstm, lstm->logit_bias).values);
    matrix_add_product(logits, outputs, own(lstm, lstm->to_logits));
}

/* All that the way back needs. Each matrix has a row for each sequence at the first step, then at the second, and so
 * on.
 */
typedef struct {
    const Lstm *lstm;
    Sequences batch;
    Matrix inputs, gates, squashed, logits;
    Matrix memories, outputs; /* these begin one step earlier, with zeros */
} Pass;

static Matrix at_step(const Pass *pass, Matrix all, size_t step) {
    return matrix_rows(all, step * pass->batch.count, pass->batch.count);
}

static Matrix after_the_start(const Pass *pass, Matrix all) {
    return matrix_rows(all, pass->batch.count, all.rows - pass->batch.count);
}

static Cell cell_at(const Pass *pass, size_t row) {
    return (Cell){pass->lstm->shape.hidden, matrix_row(pass->gates, row), matrix_row(pass->memories, row),
                  matrix_row(pass->memories, row + pass->batch.count), matrix_row(pass->squashed, row)};
}

static Pass forward(const Lstm *lstm, Room *room, Sequences batch) {
    LstmShape shape = lstm->shape;
    size_t rows = batch.count * batch.length;
    Pass pass = {.lstm = lstm, .batch = batch};
    pass.inputs = room_matrix(room, rows, shape.embedding);
    pass.gates = room_matrix(room, rows, GATES * shape.hidden);
    pass.squashed = room_matrix(room, rows, shape.hidden);
    pass.logits = room_matrix(room, rows, shape.symbols);
    pass.memories = room_zeros(room, rows + batch.count, shape.hidden);
    pass.outputs = room_zeros(room, rows + batch.count, shape.hidden);
    for (size_t step = 0; step < batch.length; step++)
        embed(lstm, batch, step, at_step(&pass, pass.inputs, step));
    begin_gates(lstm, pass.inputs, pass.gates);
    for (size_t step = 0; step < batch.length; step++) {
        matrix_add_product(at_step(&pass, pass.gates, step), at_step(&pass, pass.outputs, step),
                           own(lstm, lstm->from_hidden));
        for (size_t row = step * batch.count; row < (step + 1) * batch.count; row++) {
            Cell cell = cell_at(&pass, row);
            cell_forward(&cell, matrix_row(pass.outputs, row + batch.count));
        }
    }
    find_logits(lstm, after_the_start(&pass, pass.outputs), pass.logits);
    return pass;
}

/* Leaves the loss's gradient in the logits' place. */
static double weigh_logits(const Pass *pass, const float *worths) {
    Sequences batch = pass->batch;
    double loss = 0;
    for (size_t row = 0; row < pass->logits.rows; row++) {
        size_t position = row % batch.count * batch.length + row / batch.count;
        float *odds = matrix_row(pass->logits, row);
        float sum = vector_odds(odds, pass->logits.columns);
        loss -= worths[position] * log((double)odds[batch.symbols[position]] / sum);
        vector_scale(odds, worths[position] / sum, pass->logits.columns);
        odds[batch.symbols[position]] -= worths[position];
    }
    return loss;
}

/* Leaves the gates' gradient in their place. */
static void back_through_time(const Pass *pass, Room *room, Matrix of_outputs) {
    size_t count = pass->batch.count;
    Matrix of_memories = room_zeros(room, count, pass->lstm->shape.hidden);
    Matrix to_hidden = matrix_transposed(own(pass->lstm, pass->lstm->from_hidden));
    for (size_t step = pass->batch.length; step-- > 0;) {
        for (size_t i = 0; i < count; i++) {
            Cell cell = cell_at(pass, step * count + i);
            cell_backward(&cell, matrix_row(of_outputs, step * count + i), matrix_row(of_memories, i));
        }
        if (step)
            matrix_add_product(at_step(pass, of_outputs, step - 1), at_step(pass, pass->gates, step), to_hidden);
    }
}

static void backward(const Pass *pass, Room *room, float *gradient) {
    const Lstm *lstm = pass->lstm;
    Sequences batch = pass->batch;
    size_t rows = pass->gates.rows;
    matrix_sum_rows(tensor_in(gradient, lstm->logit_bias).values, pass->logits);
    matrix_add_product(tensor_in(gradient, lstm->to_logits), matrix_transposed(after_the_start(pass, pass->outputs)),
                       pass->logits);
    Matrix of_outputs = room_matrix(room, rows, lstm->shape.hidden);
    matrix_multiply(of_outputs, pass->logits, matrix_transposed(own(lstm, lstm->to_logits)));

    back_through_time(pass, room, of_outputs);
    matrix_sum_rows(tensor_in(gradient, lstm->gate_bias).values, pass->gates);
    matrix_add_product(tensor_in(gradient, lstm->from_hidden), matrix_transposed(matrix_rows(pass->outputs, 0, rows)),
                       pass->gates);
    matrix_add_product(tensor_in(gradient, lstm->from_input), matrix_transposed(pass->inputs), pass->gates);

    Matrix of_inputs = room_matrix(room, rows, lstm->shape.embedding);
    matrix_multiply(of_inputs, pass->gates, matrix_transposed(own(lstm, lstm->from_input)));
    for (size_t row = 0; row < rows; row++) {
        size_t symbol = symbol_before(lstm, batch, row % batch.count, row / batch.count);
        vector_add(matrix_row(tensor_in(gradient, lstm->embeddings), symbol), matrix_row(of_inputs, row), 1,
                   of_inputs.columns);
    }
}

double lstm_loss(const Lstm *lstm, Room *room, Sequences batch, const float *worths, float *gradient) {
    room_clear(room);
    Pass pass = forward(lstm, room, batch);
    double loss = weigh_logits(&pass, worths);
    if (gradient)
        backward(&pass, room, gradient);
    return loss;
}

static void draw(Matrix logits, Sequences batch, size_t step, Random *random) {
    for (size_t i = 0; i < batch.count; i++) {
        float *odds = matrix_row(logits, i);
        float sum = vector_odds(odds, logits.columns);
        sequence_at(batch, i)[step] = (Symbol)vector_pick(odds, logits.columns, sum * (float)random_fraction(random));
    }
}

void lstm_complete(const Lstm *lstm, Room *room, Sequences batch, size_t given, Random *random) {
    LstmShape shape = lstm->shape;
    room_clear(room);
    Matrix inputs = room_matrix(room, batch.count, shape.embedding);
    Matrix gates = room_matrix(room, batch.count, GATES * shape.hidden);
    Matrix logits = room_matrix(room, batch.count, shape.symbols);
    Matrix memories = room_zeros(room, batch.count, shape.hidden);
    Matrix outputs = room_zeros(room, batch.count, shape.hidden);
    float *squashed = room_matrix(room, 1, shape.hidden).values;
    for (size_t step = 0; step < batch.length; step++) {
        embed(lstm, batch, step, inputs);
        begin_gates(lstm, inputs, gates);
        matrix_add_product(gates, outputs, own(lstm, lstm->from_hidden));
        for (size_t i = 0; i < batch.count; i++) {
            float *memory = matrix_row(memories, i);
            cell_forward(&(Cell){shape.hidden, matrix_row(gates, i), memory, memory, squashed}, matrix_row(outputs, i));
        }
        if (step >= given) {
            find_logits(lstm, outputs, logits);
            draw(logits, batch, step, random);
        }
    }
}
