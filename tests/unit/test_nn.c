#include "support.h"

#include "nn/seqgan.h"
#include "nn/vector.h"

#include <math.h>
#include <string.h>

enum { SYMBOLS = 12, LENGTH = 5, BATCH = 32 };

static Room room;

static Sequences random_sequences(size_t count, Random *random) {
    Sequences batch = sequences_new(arena, count, LENGTH);
    for (size_t i = 0; i < count * LENGTH; i++)
        batch.symbols[i] = (Symbol)random_below(random, SYMBOLS);
    return batch;
}

typedef struct {
    const Lstm *lstm;
    const Cnn *cnn;
    Sequences batch;
    const float *targets;
} Problem;

static double loss_of(const Problem *problem, float *gradient) {
    if (problem->lstm)
        return lstm_loss(problem->lstm, &room, problem->batch, problem->targets, gradient);
    return cnn_loss(problem->cnn, &room, problem->batch, problem->targets, &(Random){7}, gradient);
}

static double loss_with(const Problem *problem, float *weight, float change) {
    float usual = *weight;
    *weight += change;
    double loss = loss_of(problem, NULL);
    *weight = usual;
    return loss;
}

/* Beside the kink of a rectifier or a maximum, only the difference on one side is right. */
static void check_gradient(const Problem *problem, const Weights *weights) {
    const float step = 2e-3F;
    float *gradient = ARENA_NEW(arena, float, weights->count);
    double loss = loss_of(problem, gradient);
    for (const Tensor *tensor = weights->tensors.items; tensor < weights->tensors.items + weights->tensors.count;
         tensor++) {
        double largest = 0;
        for (size_t i = tensor->offset; i < tensor->offset + tensor->rows * tensor->columns; i++) {
            double ahead = (loss_with(problem, &weights->values[i], step) - loss) / step;
            double behind = (loss - loss_with(problem, &weights->values[i], -step)) / step;
            double tolerance = 2e-3 + 0.01 * fabsf(gradient[i]);
            if (gradient[i] < MIN(ahead, behind) - tolerance || gradient[i] > MAX(ahead, behind) + tolerance)
                fail_msg("%s[%zu]: %g, not %g to %g", tensor->name, i - tensor->offset, gradient[i], behind, ahead);
            largest = MAX(largest, fabsf(gradient[i]));
        }
        if (largest < 0.02)
            fail_msg("%s has too small a gradient to check: %g", tensor->name, largest);
    }
}

static Lstm random_lstm(LstmShape shape, double deviation, Random *random) {
    Lstm lstm = lstm_new(arena, shape, random);
    for (size_t i = 0; i < lstm.weights.tensors.count; i++)
        weights_randomise(&lstm.weights, lstm.weights.tensors.items[i], deviation, random);
    return lstm;
}

TEST(the_lstm_s_gradient_agrees_with_finite_differences) {
    Random random = {1};
    Lstm lstm = random_lstm((LstmShape){SYMBOLS, 3, 4, NULL}, 0.8, &random);
    float worths[3 * LENGTH];
    for (size_t i = 0; i < COUNT(worths); i++)
        worths[i] = (float)random_fraction(&random) - 0.25F;
    check_gradient(&(Problem){.lstm = &lstm, .batch = random_sequences(3, &random), .targets = worths}, &lstm.weights);
}

/* A subject is how many symbols its sequence has. */
static void introduce(const void *subject, size_t step, Symbol *cues) {
    cues[0] = (Symbol) * (const size_t *)subject;
    cues[1] = (Symbol)step;
}

static bool cue(SequenceDraft draft, Symbol *cues) {
    cues[0] = draft.count ? draft.symbols[draft.count - 1] : 0;
    cues[1] = (Symbol)draft.count;
    return draft.count < *(const size_t *)draft.subject;
}

TEST(so_does_that_of_one_with_cues_a_lead_and_padding) {
    Random random = {1};
    const Conditioning conditioning = {
        .cues = 2, .cue_symbols = SYMBOLS, .lead = 2, .introduce = introduce, .cue = cue};
    Lstm lstm = random_lstm((LstmShape){SYMBOLS, 3, 4, &conditioning}, 0.8, &random);
    const size_t lengths[] = {LENGTH, 2};
    const float worths[2 * LENGTH] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    Problem problem = {.lstm = &lstm, .batch = random_sequences(2, &random), .targets = worths};
    problem.batch.subjects = (const void *[]){&lengths[0], &lengths[1]};
    check_gradient(&problem, &lstm.weights);
    double loss = loss_of(&problem, NULL);
    Symbol *padding = &sequence_at(problem.batch, 1)[lengths[1]];
    *padding = (*padding + 1) % SYMBOLS;
    assert_true(loss_of(&problem, NULL) == loss);
}

TEST(the_cnn_s_gradient_agrees_with_finite_differences) {
    Random random = {2};
    Cnn cnn = cnn_new(arena, (CnnShape){SYMBOLS, 3, 3, 2}, &random);
    weights_randomise(&cnn.weights, cnn.highway_bias, 0.5, &random);
    const float truths[] = {1, 0, 1, 1};
    check_gradient(&(Problem){.cnn = &cnn, .batch = random_sequences(COUNT(truths), &random), .targets = truths},
                   &cnn.weights);
}

TEST(the_element_wise_loops_agree_with_the_c_library) {
    static const float inputs[] = {-1e9F, -90, -20, -3.3F, -0.4F, 0, 1e-3F, 0.7F, 5, 30, 1e9F};
    for (size_t i = 0; i < COUNT(inputs); i++) {
        float values[] = {inputs[i], inputs[i]};
        vector_sigmoid(&values[0], 1);
        vector_tanh(&values[1], 1);
        assert_true(fabs(values[0] - 1 / (1 + exp(-(double)inputs[i]))) < 1e-6);
        assert_true(fabs(values[1] - tanh((double)inputs[i])) < 1e-6);
    }
}

TEST(a_sequence_is_drawn_as_often_as_its_likelihood_says) {
    enum { DRAWS = 40000, WIDE = 150 };
    Random random = {3};
    Lstm lstm = random_lstm((LstmShape){WIDE, 3, 4, NULL}, 1.5, &random);
    Sequences drawn = sequences_new(arena, DRAWS, 2);
    for (size_t i = 0; i < DRAWS; i++)
        sequence_at(drawn, i)[0] = 9;
    lstm_complete(&lstm, &room, drawn, 1, &random);
    double counts[WIDE] = {0};
    for (size_t i = 0; i < DRAWS; i++)
        counts[sequence_at(drawn, i)[1]] += sequence_at(drawn, i)[0] == 9;
    for (Symbol symbol = 0; symbol < WIDE; symbol++) {
        Sequences one = {1, 2, (Symbol[]){9, symbol}, NULL};
        double expected = DRAWS * exp(-lstm_loss(&lstm, &room, one, (float[]){0, 1}, NULL));
        assert_true(fabs(counts[symbol] - expected) < 5 * sqrt(expected) + 3);
    }
}

static Seqgan small_seqgan(uint64_t seed) {
    return seqgan_open(arena,
                       &(SeqganSettings){{SYMBOLS, 8, 8, NULL}, {SYMBOLS, 8, 2, 8}, 0.02F, 0.02F, 0.01F, 2, 2, seed});
}

static double surprise_of(const Lstm *oracle, const Seqgan *seqgan) {
    enum { SAMPLES = 500 };
    Sequences written = sequences_new(arena, SAMPLES, LENGTH);
    float worths[SAMPLES * LENGTH];
    for (size_t i = 0; i < COUNT(worths); i++)
        worths[i] = 1.0F / (SAMPLES * LENGTH);
    seqgan_write(seqgan, written);
    return lstm_loss(oracle, &room, written, worths, NULL);
}

TEST(likelihood_beats_random_on_an_oracle) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Random random = {seed + 100};
        Lstm oracle = random_lstm((LstmShape){SYMBOLS, 8, 8, NULL}, 1, &random);
        Seqgan seqgan = small_seqgan(seed);
        double before = surprise_of(&oracle, &seqgan);
        Sequences real = sequences_new(arena, BATCH, LENGTH);
        for (int i = 0; i < 150; i++) {
            lstm_complete(&oracle, &room, real, 0, &random);
            seqgan_imitate(&seqgan, real);
        }
        assert_true(surprise_of(&oracle, &seqgan) < before - 0.5);
        seqgan_close(&seqgan);
    }
}

/* The real sequences have only the first few symbols, and the writer never sees one. */
static double share_learnt_from_the_critic(Seqgan *seqgan) {
    enum { REAL_SYMBOLS = 3 };
    Random random = {4};
    Sequences batch = sequences_new(arena, BATCH, LENGTH);
    for (int round = 0; round < 100; round++) {
        for (size_t i = 0; i < BATCH * LENGTH; i++)
            batch.symbols[i] = (Symbol)random_below(&random, REAL_SYMBOLS);
        seqgan_criticise(seqgan, batch);
        seqgan_reinforce(seqgan, batch);
    }
    double share = 0;
    for (size_t i = 0; i < BATCH * LENGTH; i++)
        share += (batch.symbols[i] < REAL_SYMBOLS) / (double)(BATCH * LENGTH);
    return share;
}

TEST(the_critic_alone_can_teach_the_writer_and_a_seed_gives_one_result) {
    Seqgan first = small_seqgan(5);
    Seqgan second = small_seqgan(5);
    assert_true(share_learnt_from_the_critic(&first) > 0.8);
    share_learnt_from_the_critic(&second);
    assert_memory_equal(first.writer.weights.values, second.writer.weights.values,
                        first.writer.weights.count * sizeof(float));
    seqgan_close(&first);
    seqgan_close(&second);
}

TEST(a_step_that_diverges_changes_nothing) {
    Seqgan seqgan = small_seqgan(6);
    const Weights *weights = &seqgan.writer.weights;
    weights->values[seqgan.writer.to_logits.offset] = INFINITY;
    size_t bytes = weights->count * sizeof(float);
    const void *before = memcpy(arena_alloc(arena, bytes, 1), weights->values, bytes);
    assert_true(isnan(seqgan_imitate(&seqgan, random_sequences(BATCH, &(Random){1}))));
    assert_memory_equal(before, weights->values, bytes);
    seqgan_close(&seqgan);
}

static int load(void **state) {
    (void)state;
    Error err;
    check_ok("OpenBLAS", matrix_load(&err), &err);
    return 0;
}

static int release(void **state) {
    (void)state;
    arena_release(&room.arena);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(the_lstm_s_gradient_agrees_with_finite_differences),
        CASE(so_does_that_of_one_with_cues_a_lead_and_padding),
        CASE(the_cnn_s_gradient_agrees_with_finite_differences),
        CASE(the_element_wise_loops_agree_with_the_c_library),
        CASE(a_sequence_is_drawn_as_often_as_its_likelihood_says),
        CASE(likelihood_beats_random_on_an_oracle),
        CASE(the_critic_alone_can_teach_the_writer_and_a_seed_gives_one_result),
        CASE(a_step_that_diverges_changes_nothing),
    };
    return cmocka_run_group_tests(tests, load, release);
}
