#include "suite/examine.h"

#include "base/random.h"
#include "base/text.h"
#include "suite/inputs.h"
#include "suite/reach.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_EXPLORED_TESTS = 24, MANY_INPUTS = 150, FEW_INPUTS = 16, QUICK_RUN_MS = 3, MOST_HANGS = 4 };
enum { MOST_SHOWN_BYTES = 2000, PATIENCE = 2 };

static bool explore_calls(Suite *suite, const Patch **patches, size_t count, Error *err) {
    Arena *arena = suite->arena;
    void *worker = suite->stations.items[0].worker;
    const bool *reach = reach_of(suite, patches[0]);
    Indexes tests = {0};
    for (size_t i = 0; i < suite->failing.count && tests.count < MOST_EXPLORED_TESTS / 2; i++)
        LIST_PUSH(arena, &tests, suite->failing.items[i]);
    for (size_t i = 0; i < suite->survey.tests.count && tests.count < MOST_EXPLORED_TESTS; i++)
        if (suite->survey.tests.items[i].result.status == TEST_PASSED && (!reach || reach[i]))
            LIST_PUSH(arena, &tests, i);
    return suite->runner->load(worker, arena, patches, count, ARENA_NEW(arena, Loading, count), err) &&
           suite->runner->explore(worker, arena, &tests, count, &suite->probes, err);
}

/* An output without its numbers, and without the lines that repeat the one before. */
static Str shape_of(Arena *arena, Str output) {
    Buf shape = {.arena = arena};
    Str previous = {0};
    while (output.len) {
        Buf line = {.arena = arena};
        for (Str rest = str_cut(&output, '\n'); rest.len; rest = str_skip(rest, 1))
            if (!isdigit((unsigned char)rest.data[0]) && rest.data[0] != '-')
                buf_add_char(&line, rest.data[0]);
        if (!previous.data || !str_equal(buf_str(&line), previous))
            buf_format(&shape, "%s\n", buf_str(&line).data);
        previous = buf_str(&line);
    }
    return buf_str(&shape);
}

typedef struct {
    Suite *suite;
    StrList inputs;
    Map shapes;     /* of the outputs that the cases expect */
    bool any_shape; /* the inputs vary in structure, and so may the outputs */
} Inquiry;

static bool fill_column(Inquiry *inquiry, size_t variant, size_t column, Error *err) {
    Suite *suite = inquiry->suite;
    size_t hangs = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < inquiry->inputs.count; i++) {
        Arena scratch = {0};
        Feeding feeding = {variant, inquiry->inputs.items[i],
                           test_limit_ms(&suite->survey, suite->failing.items[0], PATIENCE), PATIENCE, NULL};
        Fed fed = {.status = TEST_HUNG};
        ok = hangs == MOST_HANGS || suite->runner->feed(suite->stations.items[0].worker, &scratch, &feeding, &fed, err);
        hangs += fed.status > TEST_CRASHED && hangs < MOST_HANGS;
        Str output = cases_essence(&scratch, &suite->cases, fed.status > TEST_FAILED ? str_from("") : fed.output);
        Probe *probe = &suite->probes.items[i];
        bool is_odd =
            inquiry->any_shape ? fed.status == TEST_FAILED : !map_find(&inquiry->shapes, shape_of(&scratch, output));
        probe->is_mishap[column] = fed.status > TEST_FAILED || is_odd;
        if (fed.status > TEST_FAILED)
            probe->outcomes[column] = fed.status == TEST_CRASHED ? "a crash" : "no end";
        else
            probe->outcomes[column] = text_valid(suite->arena, str_slice(output, 0, MIN(output.len, MOST_SHOWN_BYTES)));
        arena_release(&scratch);
    }
    return ok;
}

/* `columns` says where each patch's outcomes go. */
static bool fill_columns(Inquiry *inquiry, const Patch **patches, const Indexes *columns, Error *err) {
    Suite *suite = inquiry->suite;
    const Patch **loaded = ARENA_NEW(suite->arena, const Patch *, columns->count);
    for (size_t i = 0; i < columns->count; i++)
        loaded[i] = patches[columns->items[i] - 1];
    Loading *loadings = ARENA_NEW(suite->arena, Loading, columns->count);
    if (!suite->runner->load(suite->stations.items[0].worker, suite->arena, loaded, columns->count, loadings, err))
        return false;
    for (size_t i = 0; i < columns->count; i++) {
        bool ok = loadings[i].is_crowded ? fill_columns(inquiry, patches, &(Indexes){&columns->items[i], 1, 1}, err)
                                         : fill_column(inquiry, i + 1, columns->items[i], err);
        if (!ok)
            return false;
    }
    return true;
}

static bool make_inputs(Inquiry *inquiry, size_t count, Error *err) {
    Suite *suite = inquiry->suite;
    StrList given = {0};
    for (size_t i = 0; i < suite->cases.count; i++)
        LIST_PUSH(suite->arena, &given, suite->cases.items[i].input);
    void *worker = suite->stations.items[0].worker;
    if (suite->runner->vary && !suite->runner->vary(worker, suite->arena, &given, count, &inquiry->inputs, err))
        return false;
    inquiry->any_shape = inquiry->inputs.count > 0;
    if (inquiry->inputs.count == 0)
        inquiry->inputs = inputs_like(suite->arena, &suite->cases, count, suite->settings.plan.seed);
    return true;
}

static bool begin_inquiry(Suite *suite, size_t columns, Inquiry *out, Error *err) {
    Arena *arena = suite->arena;
    double quickest = QUICK_RUN_MS;
    for (size_t i = 0; i < suite->survey.tests.count; i++)
        quickest = MIN(quickest, suite->survey.tests.items[i].ms);
    size_t count = quickest < QUICK_RUN_MS && !suite->survey.is_broken ? MANY_INPUTS : FEW_INPUTS;
    Inquiry inquiry = {.suite = suite};
    if (!make_inputs(&inquiry, count, err))
        return false;
    for (size_t i = 0; i < suite->cases.count; i++)
        *map_slot(arena, &inquiry.shapes,
                  shape_of(arena, cases_essence(arena, &suite->cases, suite->cases.items[i].expected))) = suite;
    for (size_t i = 0; i < inquiry.inputs.count; i++) {
        Probe probe = {text_valid(arena, inquiry.inputs.items[i]), ARENA_NEW(arena, const char *, columns),
                       ARENA_NEW(arena, bool, columns)};
        LIST_PUSH(arena, &suite->probes, probe);
    }
    *out = inquiry;
    return true;
}

/* What goes astray with every patch says nothing of any, unless the unpatched code did well. */
static void forgive_common_mishaps(const Probes *probes, size_t columns) {
    for (const Probe *probe = probes->items; probe < probes->items + probes->count; probe++)
        if (!memchr(probe->is_mishap, false, columns))
            memset(probe->is_mishap, false, columns);
}

static bool explore_inputs(Suite *suite, const Patch **patches, size_t count, Error *err) {
    Inquiry inquiry;
    if (!begin_inquiry(suite, count + 1, &inquiry, err))
        return false;
    if (inquiry.inputs.count == 0)
        return true;
    if (suite->survey.is_broken)
        for (size_t i = 0; i < suite->probes.count; i++)
            suite->probes.items[i].is_mishap[UNPATCHED] = true;
    else if (!fill_columns(&inquiry, patches, &(Indexes){0}, err) || !fill_column(&inquiry, UNPATCHED, UNPATCHED, err))
        return false;
    Indexes together = {0};
    for (size_t column = 1; column <= count; column++) {
        if (suite->runner->most_loaded >= count && suite->runner->cost(&suite->shelf, patches[column - 1]) <= 1)
            LIST_PUSH(suite->arena, &together, column);
        else if (!fill_columns(&inquiry, patches, &(Indexes){&column, 1, 1}, err))
            return false;
    }
    if (together.count && !fill_columns(&inquiry, patches, &together, err))
        return false;
    forgive_common_mishaps(&suite->probes, count + 1);
    return true;
}

static void read_column(const Suite *suite, size_t column, Verdict *verdict) {
    uint64_t hash = HASH_START;
    verdict->tests.mishaps = verdict->tests.changes = 0;
    for (size_t i = 0; i < suite->probes.count; i++) {
        const Probe *probe = &suite->probes.items[i];
        const char *outcome = probe->outcomes[column];
        hash = hash_more(hash, (Str){outcome, strlen(outcome) + 1});
        verdict->tests.mishaps += probe->is_mishap[column];
        const char *old = probe->outcomes[UNPATCHED];
        verdict->tests.changes += old && !probe->is_mishap[UNPATCHED] && strcmp(outcome, old) != 0;
    }
    verdict->compared = (long)suite->probes.count;
    verdict->behaviour = suite->probes.count ? str_format(suite->arena, "%" PRIx64, hash) : NULL;
}

static size_t column_of(const Suite *suite, const Trial *trial) {
    for (size_t i = 0; i < suite->examined.count; i++)
        if (suite->examined.items[i] == trial)
            return i + 1;
    return 0;
}

/* A crash or a hang is seldom mended by changing results that were fine. */
static void note_overstepping(const Suite *suite, const Trials *trials) {
    bool is_needless = false;
    for (size_t i = 0; i < trials->count; i++) {
        const TestScore *score = &trials->items[i]->verdict.tests;
        is_needless = is_needless || (!score->changes && !score->mishaps);
    }
    for (size_t i = 0; i < suite->failing.count; i++)
        is_needless = is_needless && suite->survey.tests.items[suite->failing.items[i]].result.status >= TEST_CRASHED;
    for (size_t i = 0; i < trials->count; i++)
        trials->items[i]->verdict.tests.oversteps = is_needless && trials->items[i]->verdict.tests.changes;
}

bool examine_trials(Suite *suite, const Trials *trials, Error *err) {
    bool is_new = false;
    for (size_t i = 0; i < trials->count; i++)
        is_new = is_new || !column_of(suite, trials->items[i]);
    if (!is_new)
        return true;
    suite->examined = (Trials){0};
    suite->probes = (Probes){0};
    const Patch **patches = ARENA_NEW(suite->arena, const Patch *, trials->count);
    for (size_t i = 0; i < trials->count; i++)
        patches[i] = &trials->items[i]->candidate.patch;
    bool ok = suite->cases.count ? explore_inputs(suite, patches, trials->count, err)
                                 : !suite->runner->explore || explore_calls(suite, patches, trials->count, err);
    for (size_t i = 0; ok && i < trials->count; i++) {
        LIST_PUSH(suite->arena, &suite->examined, trials->items[i]);
        read_column(suite, i + 1, &trials->items[i]->verdict);
    }
    note_overstepping(suite, trials);
    return ok;
}

const Counterexample *examine_difference(const Suite *suite, const Trial *first, const Trial *second) {
    size_t a = column_of(suite, first);
    size_t b = column_of(suite, second);
    const Probe *shortest = NULL;
    for (size_t i = 0; a && b && i < suite->probes.count; i++) {
        const Probe *probe = &suite->probes.items[i];
        if (strcmp(probe->outcomes[a], probe->outcomes[b]) != 0 &&
            (!shortest || strlen(probe->input) < strlen(shortest->input)))
            shortest = probe;
    }
    if (!shortest)
        return NULL;
    Counterexample *example = ARENA_NEW(suite->arena, Counterexample, 1);
    *example = (Counterexample){shortest->input, shortest->outcomes[a], shortest->outcomes[b]};
    return example;
}
