#include "evaluate.h"

#include "internals.h"
#include "launch.h"
#include "layout.h"
#include "slots.h"
#include "tracer.h"

#include <dlfcn.h>

/* 3.8 has no setter, and keeps the function within this many bytes of the interpreter's start. */
enum { SEARCH_BYTES = 1024 };
enum { FRAME_BACK = 24 };

typedef PyObject *(*Evaluate)(PyThreadState *thread, PyObject *frame, int throwing);
typedef PyObject *(*Evaluate38)(PyObject *frame, int throwing);

static Evaluate evaluate_default;
static Evaluate38 evaluate_default_38;

static PyObject **orders_of(PyObject *frame) {
    return &FIELD(PyObject *, frame, layout->trace);
}

bool evaluate_is_diverted(PyObject *frame) {
    PyObject *orders = *orders_of(frame);
    return orders && PyTuple_CheckExact(orders);
}

static PyObject *take_orders(PyObject *frame) {
    PyObject *orders = *orders_of(frame);
    *orders_of(frame) = NULL;
    return orders;
}

void evaluate_divert(PyObject *frame, const Diversion *diversion) {
    PyObject *tracer = *orders_of(frame);
    *orders_of(frame) = Py_BuildValue("NNi", diversion->error, diversion->code, diversion->offset);
    FIELD(int, frame, layout->block_count) = 0;
    Py_DecRef(tracer);
}

/* The new code has no locals, so the whole frame becomes its stack. */
static void carry_out_diversion(PyObject *frame) {
    PyErr_Clear();
    PyObject *orders = take_orders(frame);
    PyObject **slots = &FIELD(PyObject *, frame, layout->slots);
    PyObject ***stack_base = &FIELD(PyObject **, frame, layout->stack_base);
    for (PyObject **slot = slots; slot < *stack_base; slot++) {
        PyObject *value = *slot;
        *slot = NULL;
        Py_DecRef(value);
    }
    *stack_base = slots;
    slots[0] = new_reference(PyTuple_GetItem(orders, 0));
    FIELD(PyObject *, frame, layout->code) = new_reference(PyTuple_GetItem(orders, 1));
    slots_place(frame, (int)PyLong_AsLong(PyTuple_GetItem(orders, 2)), 1);
    Py_DecRef(orders);
}

static PyObject *evaluate_plainly(PyThreadState *thread, PyObject *frame, int throwing) {
    return evaluate_default ? evaluate_default(thread, frame, throwing) : evaluate_default_38(frame, throwing);
}

static PyObject *evaluate(PyThreadState *thread, PyObject *frame, int throwing) {
    tracer_arm(thread);
    if (evaluate_is_diverted(frame)) {
        Py_DecRef(take_orders(frame));
        throwing = !launch_enter(frame);
    }
    PyObject *result = evaluate_plainly(thread, frame, throwing);
    while (!result && evaluate_is_diverted(frame)) {
        carry_out_diversion(frame);
        result = evaluate_plainly(thread, frame, false);
    }
    return result;
}

static PyObject *evaluate_38(PyObject *frame, int throwing) {
    return evaluate(PyThreadState_Get(), frame, throwing);
}

static bool start_38(void *standard) {
    void **fields = (void **)PyInterpreterState_Main();
    for (size_t i = 0; i < SEARCH_BYTES / sizeof *fields; i++) {
        if (fields[i] == standard) {
            evaluate_default_38 = (Evaluate38)standard;
            fields[i] = (void *)evaluate_38;
            return true;
        }
    }
    PyErr_SetString(PyExc_RuntimeError, "another tool evaluates this interpreter's frames");
    return false;
}

bool evaluate_start(void) {
    if (layout->minor == 8)
        return start_38(dlsym(RTLD_DEFAULT, "_PyEval_EvalFrameDefault"));
    Evaluate (*get)(PyInterpreterState *) = dlsym(RTLD_DEFAULT, "_PyInterpreterState_GetEvalFrameFunc");
    void (*set)(PyInterpreterState *, Evaluate) = dlsym(RTLD_DEFAULT, "_PyInterpreterState_SetEvalFrameFunc");
    if (!get || !set) {
        PyErr_SetString(PyExc_RuntimeError, "this build does not let its frames be evaluated by another");
        return false;
    }
    evaluate_default = get(PyInterpreterState_Main());
    set(PyInterpreterState_Main(), evaluate);
    return true;
}

PyObject *evaluate_launch(PyObject *code, PyObject *globals, PyObject *locals, bool as_generator) {
    PyObject *frame = PyFrame_New(PyThreadState_Get(), code, globals, locals);
    if (!frame)
        return NULL;
    if (!FIELD(PyObject *, frame, layout->locals)) /* a function's new frame ignores them */
        FIELD(PyObject *, frame, layout->locals) = new_reference(locals);
    *orders_of(frame) = PyTuple_New(0);
    /* The trampoline, which is the caller now, is left out of the stack. */
    PyObject *trampoline = FIELD(PyObject *, frame, FRAME_BACK);
    PyObject *caller = trampoline && !as_generator ? FIELD(PyObject *, trampoline, FRAME_BACK) : NULL;
    FIELD(PyObject *, frame, FRAME_BACK) = new_reference(caller);
    Py_DecRef(trampoline);
    if (as_generator)
        return PyGen_New(frame);
    PyObject *result = PyEval_EvalFrameEx((PyFrameObject *)frame, false);
    Py_DecRef(frame);
    return result;
}
