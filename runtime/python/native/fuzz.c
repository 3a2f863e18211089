#include "fuzz.h"

#include "coverage.h"
#include "emulate.h"
#include "hashing.h"
#include "internals.h"
#include "mutate.h"

#include <time.h>

enum { MOST_STACKED = 10, MOST_IN_CORPUS = 2000, SHRINK_TRIES = 400, SPLICE_ONE_IN = 8, PROGRESS_EVERY_MS = 50 };
/* The old code may take this many steps on a mutant, beyond ten times the most that a seed took. */
enum { MUTANT_STEPS = 20000, SEED_STEPS = 3000000, STEP_FACTOR = 10 };

typedef enum { RETURNED, REFUSED_INPUT, RAISED, NOT_KNOWN } Ending;

typedef struct {
    Ending ending;
    uint64_t digest;
    long steps;
} Outcome;

typedef enum { NO_EVIDENCE, AGREE, DISAGREE } Agreement;

typedef struct {
    PyObject *old, *new, *host; /* host: see Comparison in darn_runtime/compare.py */
    PyObject *flushers;
    Mutator mutator;
    long step_limit, most_steps_taken;
    long tried, compared, reached;
} Fuzzer;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool ask(PyObject *host, const char *question, PyObject *argument) {
    PyObject *answer = PyObject_CallMethod(host, question, "(O)", argument);
    Py_DecRef(answer);
    PyErr_Clear();
    return answer == Py_True;
}

static Outcome outcome_of_error(const Fuzzer *fuzzer) {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    Outcome outcome = {.ending = RAISED, .digest = (uintptr_t)type};
    if (!PyErr_GivenExceptionMatches(type, PyExc_Exception) || PyErr_GivenExceptionMatches(type, PyExc_MemoryError))
        outcome.ending = PyErr_GivenExceptionMatches(type, PyExc_SystemExit) ? REFUSED_INPUT : NOT_KNOWN;
    else if (traceback && ask(fuzzer->host, "is_refusal", traceback))
        outcome.ending = REFUSED_INPUT;
    Py_DecRef(traceback);
    Py_DecRef(error);
    Py_DecRef(type);
    return outcome;
}

static void flush_output(const Fuzzer *fuzzer) {
    for (Py_ssize_t i = 0; i < PyList_Size(fuzzer->flushers); i++)
        Py_DecRef(PyObject_CallObject(PyList_GetItem(fuzzer->flushers, i), NULL));
    PyErr_Clear();
}

/* A caller that changes such a result changes its own argument. */
static bool is_an_argument(PyObject *result, PyObject *arguments) {
    bool is_container = PyList_CheckExact(result) || PyDict_CheckExact(result) || PyAnySet_CheckExact(result);
    for (Py_ssize_t i = 0; is_container && i < PyTuple_Size(arguments); i++)
        if (PyTuple_GetItem(arguments, i) == result)
            return PyObject_Size(result) > 0;
    return false;
}

static Outcome run(const Fuzzer *fuzzer, PyObject *function, PyObject *input, long step_limit) {
    PyObject *arguments = shape_copy(input);
    emulate_reset(false);
    coverage_begin_call(step_limit);
    PyObject *result = arguments ? PyObject_CallObject(function, arguments) : NULL;
    if (result && PyIter_Check(result)) {
        PyObject *iterator = result;
        result = shape_help("drain", iterator, NULL);
        Py_DecRef(iterator);
    }
    long steps = coverage_end_call();
    Outcome outcome = result ? (Outcome){.ending = RETURNED} : outcome_of_error(fuzzer);
    if (result)
        outcome.digest = hash_mix(shape_digest(result) + is_an_argument(result, arguments), shape_digest(arguments));
    flush_output(fuzzer);
    if (result)
        outcome.digest = hash_mix(outcome.digest, emulate_activity()->output_digest);
    if (emulate_activity()->refused || steps > step_limit)
        outcome.ending = NOT_KNOWN;
    outcome.steps = steps;
    coverage_note(hash_mix((uintptr_t)function, result ? (uintptr_t)Py_TYPE(result) : outcome.digest));
    Py_DecRef(result);
    Py_DecRef(arguments);
    return outcome;
}

/* An input that the old code turned down on purpose must still be turned down, in whatever way. */
static Agreement compare(Fuzzer *fuzzer, PyObject *input) {
    Outcome old = run(fuzzer, fuzzer->old, input, fuzzer->step_limit);
    if (old.ending == RAISED || old.ending == NOT_KNOWN)
        return NO_EVIDENCE;
    if (old.steps > fuzzer->most_steps_taken)
        fuzzer->most_steps_taken = old.steps;
    Outcome new = run(fuzzer, fuzzer->new, input, STEP_FACTOR * old.steps + MUTANT_STEPS);
    if (new.ending == NOT_KNOWN)
        return NO_EVIDENCE;
    if (old.ending == REFUSED_INPUT)
        return new.ending == RETURNED ? DISAGREE : NO_EVIDENCE;
    return new.ending == RETURNED &&new.digest == old.digest ? AGREE : DISAGREE;
}

/* Takes the reference. */
static PyObject *shrink(Fuzzer *fuzzer, PyObject *input, double deadline) {
    fuzzer->mutator.shrinks = true;
    for (int i = 0; i < SHRINK_TRIES && now() < deadline; i++) {
        PyObject *smaller = mutate(&fuzzer->mutator, input);
        bool is_better = compare(fuzzer, smaller) == DISAGREE;
        Py_DecRef(is_better ? input : smaller);
        input = is_better ? smaller : input;
    }
    fuzzer->mutator.shrinks = false;
    return input;
}

/* True if the input shows a difference. State that calls leave behind can feign one, so the host checks it in forks. */
static bool try_input(Fuzzer *fuzzer, PyObject *input) {
    const double seconds_to_shrink = 0.2;
    fuzzer->tried++;
    coverage_reached_edit();
    Agreement agreement = compare(fuzzer, input);
    bool is_reached = coverage_reached_edit();
    if (agreement == DISAGREE && ask(fuzzer->host, "differs", input)) {
        PyObject *smaller = shrink(fuzzer, new_reference(input), now() + seconds_to_shrink);
        ask(fuzzer->host, "differs", smaller);
        Py_DecRef(smaller);
        return true;
    }
    if (agreement == AGREE || (agreement == DISAGREE && ask(fuzzer->host, "agreed", input))) {
        fuzzer->compared++;
        fuzzer->reached += is_reached;
    }
    return false;
}

static PyObject *pick(Mutator *mutator, PyObject *corpus) {
    return PyList_GetItem(corpus, mutator_below(mutator, PyList_Size(corpus)));
}

/* One argument from another input. */
static PyObject *spliced(Mutator *mutator, PyObject *input, PyObject *other) {
    PyObject *arguments = PySequence_List(input);
    Py_ssize_t index = mutator_below(mutator, PyTuple_Size(input));
    if (PyTuple_Size(input) > 0)
        PyList_SetItem(arguments, index, new_reference(PyTuple_GetItem(other, index)));
    PyObject *result = PyList_AsTuple(arguments);
    Py_DecRef(arguments);
    return result;
}

static PyObject *next_mutant(Mutator *mutator, PyObject *corpus) {
    PyObject *input = pick(mutator, corpus);
    input =
        mutator_below(mutator, SPLICE_ONE_IN) ? new_reference(input) : spliced(mutator, input, pick(mutator, corpus));
    /* Mostly one or two changes, since many seldom leave an input that works. */
    Py_ssize_t changes = 1 + mutator_below(mutator, mutator_below(mutator, 4) ? 2 : MOST_STACKED);
    while (changes-- > 0) {
        PyObject *earlier = input;
        input = mutate(mutator, earlier);
        Py_DecRef(earlier);
    }
    return input;
}

static void report(const Fuzzer *fuzzer) {
    Py_DecRef(
        PyObject_CallMethod(fuzzer->host, "progress", "lll", fuzzer->compared, fuzzer->reached, coverage_branches()));
    PyErr_Clear();
}

static void explore(Fuzzer *fuzzer, PyObject *corpus, long patience, double deadline) {
    Py_ssize_t seed_count = PyList_Size(corpus);
    long last_growth = 0;
    double next_report = 0;
    for (double time = now(); time < deadline && fuzzer->tried - last_growth < patience; time = now()) {
        bool is_seed = fuzzer->tried < seed_count;
        fuzzer->step_limit = is_seed ? SEED_STEPS : fuzzer->step_limit;
        if (fuzzer->tried == seed_count)
            fuzzer->step_limit = STEP_FACTOR * fuzzer->most_steps_taken + MUTANT_STEPS;
        PyObject *input =
            is_seed ? new_reference(PyList_GetItem(corpus, fuzzer->tried)) : next_mutant(&fuzzer->mutator, corpus);
        bool differs = try_input(fuzzer, input);
        if (coverage_has_grown()) {
            last_growth = fuzzer->tried;
            if (!is_seed && PyList_Size(corpus) < MOST_IN_CORPUS)
                PyList_Append(corpus, input);
        }
        Py_DecRef(input);
        if (differs)
            return;
        if (time > next_report && fuzzer->compared) { /* a mutant may yet hang the process, or kill it */
            report(fuzzer);
            next_report = time + PROGRESS_EVERY_MS / 1000.0;
        }
    }
}

static PyObject *fuzz(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Fuzzer fuzzer = {0};
    PyObject *corpus, *edits;
    unsigned long long seed;
    long patience;
    double seconds;
    if (!PyArg_ParseTuple(arguments, "OOOO!O!O!O!Kld", &fuzzer.host, &fuzzer.old, &fuzzer.new, &PyList_Type, &corpus,
                          &PyDict_Type, &fuzzer.mutator.dictionary, &PyDict_Type, &edits, &PyList_Type,
                          &fuzzer.flushers, &seed, &patience, &seconds))
        return NULL;
    fuzzer.mutator.random = hash_mix(0, seed);
    coverage_start(edits);
    if (PyList_Size(corpus) > 0)
        explore(&fuzzer, corpus, patience, now() + seconds);
    coverage_stop();
    report(&fuzzer);
    return none();
}

static PyObject *observe(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Fuzzer fuzzer = {0};
    PyObject *function, *input;
    long step_limit;
    if (!PyArg_ParseTuple(arguments, "OOO!O!l", &fuzzer.host, &function, &PyTuple_Type, &input, &PyList_Type,
                          &fuzzer.flushers, &step_limit))
        return NULL;
    Outcome outcome = run(&fuzzer, function, input, step_limit);
    return Py_BuildValue("iKl", outcome.ending, (unsigned long long)outcome.digest, outcome.steps);
}

static PyObject *count_steps(PyObject *Py_UNUSED(module), PyObject *edits) {
    coverage_start(new_reference(edits));
    return none();
}

PyMethodDef fuzz_methods[] = {
    {"fuzz", fuzz, METH_VARARGS, NULL},
    {"observe", observe, METH_VARARGS, NULL},
    {"count_steps", count_steps, METH_O, NULL},
    {0},
};
