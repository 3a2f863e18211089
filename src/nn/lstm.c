#include "nn/lstm.h"

#include "nn/cell.h"
#include "nn/vector.h"

#include <math.h>
#include <string.h>

enum { MOST_CUES = 16 };
static const double FIRST_DEVIATION = 0.1;

Lstm lstm_new(Arena *arena, LstmShape shape, Random *random) {
    Lstm lstm = {.shape = shape};
    Weights *weights = &lstm.weights;
    size_t cue_symbols = shape.conditioning ? shape.conditioning->cue_symbols : shape.symbols + 1;
    lstm.embeddings = weights_add(arena, weights, "embeddings", cue_symbols, shape.embedding);
    lstm.from_input = weights_add(arena, weights, "from_input", shape.embedding, GATES * shape.hidden);
    lstm.from_hidden = weights_add(arena, weights, "from_hidden", shape.hidden, GATES * shape.hidden);
    lstm.gate_bias = weights_add(arena, weights, "gate_bias", 1, GATES * shape.hidden);
    lstm.to_logits = weights_add(arena, weights, "to_logits", shape.hidden, shape.symbols);
    lstm.logit_bias = weights_add(arena, weights, "logit_bias", 1, shape.symbols);
    weights->values = ARENA_NEW(arena, float, weights->count);
    const Tensor drawn[] = {lstm.embeddings, lstm.from_input, lstm.from_hidden, lstm.to_logits};
    for (size_t i = 0; random && i < COUNT(drawn); i++)
        weights_randomise(weights, drawn[i], FIRST_DEVIATION, random);
    return lstm;
}

static Matrix own(const Lstm *lstm, Tensor tensor) {
    return tensor_in(lstm->weights.values, tensor);
}

size_t lstm_lead(const Lstm *lstm) {
    return lstm->shape.conditioning ? lstm->shape.conditioning->lead : 0;
}

/* How many there are: none for padding. */
static size_t cues_at(const Lstm *lstm, Sequences batch, size_t index, size_t step, Symbol cues[MOST_CUES]) {
    const Conditioning *conditioning = lstm->shape.conditioning;
    if (!conditioning) {
        cues[0] = step ? sequence_at(batch, index)[step - 1] : (Symbol)lstm->shape.symbols;
        return 1;
    }
    if (step < conditioning->lead)
        conditioning->introduce(batch.subjects[index], step, cues);
    else if (!conditioning->cue(draft_of(batch, index, step - conditioning->lead), cues))
        return 0;
    return conditioning->cues;
}

/* False for padding. */
static bool embed(const Lstm *lstm, Sequences batch, size_t index, size_t step, float *input) {
    Symbol cues[MOST_CUES];
    size_t count = cues_at(lstm, batch, index, step, cues);
    memset(input, 0, lstm->shape.embedding * sizeof *input);
    for (size_t i = 0; i < count; i++)
        vector_add(input, matrix_row(own(lstm, lstm->embeddings), cues[i]), 1, lstm->shape.embedding);
    return count > 0;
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
    size_t steps;
    Matrix inputs, gates, squashed;
    bool *is_written;         /* not padding */
    Matrix memories, outputs; /* these begin one step earlier, with zeros */
    Matrix logits;            /* and this after the lead */
} Pass;

static Matrix at_step(const Pass *pass, Matrix all, size_t step) {
    return matrix_rows(all, step * pass->batch.count, pass->batch.count);
}

/* The rows that have logits. */
static Matrix after_the_lead(const Pass *pass, Matrix all) {
    return matrix_rows(all, all.rows - pass->logits.rows, pass->logits.rows);
}

static Cell cell_at(const Pass *pass, size_t row) {
    return (Cell){pass->lstm->shape.hidden, matrix_row(pass->gates, row), matrix_row(pass->memories, row),
                  matrix_row(pass->memories, row + pass->batch.count), matrix_row(pass->squashed, row)};
}

static Pass forward(const Lstm *lstm, Room *room, Sequences batch) {
    LstmShape shape = lstm->shape;
    Pass pass = {.lstm = lstm, .batch = batch, .steps = lstm_lead(lstm) + batch.length};
    size_t rows = batch.count * pass.steps;
    pass.is_written = room_take(room, rows, sizeof(bool));
    pass.inputs = room_matrix(room, rows, shape.embedding);
    pass.gates = room_matrix(room, rows, GATES * shape.hidden);
    pass.squashed = room_matrix(room, rows, shape.hidden);
    pass.logits = room_matrix(room, batch.count * batch.length, shape.symbols);
    pass.memories = room_zeros(room, rows + batch.count, shape.hidden);
    pass.outputs = room_zeros(room, rows + batch.count, shape.hidden);
    for (size_t row = 0; row < rows; row++)
        pass.is_written[row] = embed(lstm, batch, row % batch.count, row / batch.count, matrix_row(pass.inputs, row));
    begin_gates(lstm, pass.inputs, pass.gates);
    for (size_t step = 0; step < pass.steps; step++) {
        matrix_add_product(at_step(&pass, pass.gates, step), at_step(&pass, pass.outputs, step),
                           own(lstm, lstm->from_hidden));
        for (size_t row = step * batch.count; row < (step + 1) * batch.count; row++) {
            Cell cell = cell_at(&pass, row);
            cell_forward(&cell, matrix_row(pass.outputs, row + batch.count));
        }
    }
    find_logits(lstm, after_the_lead(&pass, pass.outputs), pass.logits);
    return pass;
}

/* Leaves the loss's gradient in the logits' place. */
static double weigh_logits(const Pass *pass, const float *worths) {
    Sequences batch = pass->batch;
    const bool *is_written = pass->is_written + lstm_lead(pass->lstm) * batch.count;
    double loss = 0;
    for (size_t row = 0; row < pass->logits.rows; row++) {
        size_t position = row % batch.count * batch.length + row / batch.count;
        float *odds = matrix_row(pass->logits, row);
        float sum = vector_odds(odds, pass->logits.columns);
        float worth = is_written[row] ? worths[position] : 0;
        loss -= worth * log((double)odds[batch.symbols[position]] / sum);
        vector_scale(odds, worth / sum, pass->logits.columns);
        odds[batch.symbols[position]] -= worth;
    }
    return loss;
}

/* Leaves the gates' gradient in their place. */
static void back_through_time(const Pass *pass, Room *room, Matrix of_outputs) {
    size_t count = pass->batch.count;
    Matrix of_memories = room_zeros(room, count, pass->lstm->shape.hidden);
    Matrix to_hidden = matrix_transposed(own(pass->lstm, pass->lstm->from_hidden));
    for (size_t step = pass->steps; step-- > 0;) {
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
    matrix_add_product(tensor_in(gradient, lstm->to_logits), matrix_transposed(after_the_lead(pass, pass->outputs)),
                       pass->logits);
    Matrix of_outputs = room_zeros(room, rows, lstm->shape.hidden);
    matrix_multiply(after_the_lead(pass, of_outputs), pass->logits, matrix_transposed(own(lstm, lstm->to_logits)));

    back_through_time(pass, room, of_outputs);
    matrix_sum_rows(tensor_in(gradient, lstm->gate_bias).values, pass->gates);
    matrix_add_product(tensor_in(gradient, lstm->from_hidden), matrix_transposed(matrix_rows(pass->outputs, 0, rows)),
                       pass->gates);
    matrix_add_product(tensor_in(gradient, lstm->from_input), matrix_transposed(pass->inputs), pass->gates);

    Matrix of_inputs = room_matrix(room, rows, lstm->shape.embedding);
    matrix_multiply(of_inputs, pass->gates, matrix_transposed(own(lstm, lstm->from_input)));
    for (size_t row = 0; row < rows; row++) {
        Symbol cues[MOST_CUES];
        size_t count = cues_at(lstm, batch, row % batch.count, row / batch.count, cues);
        for (size_t i = 0; i < count; i++)
            vector_add(matrix_row(tensor_in(gradient, lstm->embeddings), cues[i]), matrix_row(of_inputs, row), 1,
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

LstmState lstm_begin(const Lstm *lstm, Room *room, size_t count) {
    LstmShape shape = lstm->shape;
    LstmState state;
    state.memories = room_zeros(room, count, shape.hidden);
    state.outputs = room_zeros(room, count, shape.hidden);
    state.inputs = room_matrix(room, count, shape.embedding);
    state.gates = room_matrix(room, count, GATES * shape.hidden);
    state.logits = room_matrix(room, count, shape.symbols);
    return state;
}

void lstm_advance(const Lstm *lstm, const LstmState *state, Sequences batch, size_t step) {
    Matrix gates = matrix_rows(state->gates, 0, batch.count);
    for (size_t i = 0; i < batch.count; i++)
        embed(lstm, batch, i, step, matrix_row(state->inputs, i));
    begin_gates(lstm, matrix_rows(state->inputs, 0, batch.count), gates);
    matrix_add_product(gates, matrix_rows(state->outputs, 0, batch.count), own(lstm, lstm->from_hidden));
    for (size_t i = 0; i < batch.count; i++) {
        float *memory = matrix_row(state->memories, i);
        float *output = matrix_row(state->outputs, i);
        cell_forward(&(Cell){lstm->shape.hidden, matrix_row(gates, i), memory, memory, output}, output);
    }
}

void lstm_predict(const Lstm *lstm, const LstmState *state, size_t count) {
    find_logits(lstm, matrix_rows(state->outputs, 0, count), matrix_rows(state->logits, 0, count));
}

static void draw(Matrix logits, Sequences batch, size_t position, Random *random) {
    for (size_t i = 0; i < batch.count; i++) {
        float *odds = matrix_row(logits, i);
        float target = vector_odds(odds, logits.columns) * (float)random_fraction(random);
        sequence_at(batch, i)[position] = (Symbol)vector_pick(odds, logits.columns, target);
    }
}

void lstm_complete(const Lstm *lstm, Room *room, Sequences batch, size_t given, Random *random) {
    size_t lead = lstm_lead(lstm);
    room_clear(room);
    LstmState state = lstm_begin(lstm, room, batch.count);
    for (size_t step = 0; given < batch.length && step < lead + batch.length; step++) {
        lstm_advance(lstm, &state, batch, step);
        if (step >= lead + given) {
            lstm_predict(lstm, &state, batch.count);
            draw(state.logits, batch, step - lead, random);
        }
    }
}
