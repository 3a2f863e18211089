#include "step.h"

#include "internals.h"
#include "layout.h"

enum { OPCODE_RESUME = 151, VARINT_BITS = 6, VARINT_MASK = 63, VARINT_MORE = 64, ENTRY_START = 128 };

static _Thread_local struct {
    PyObject *frame;
    PyObject *first_error; /* kept so that no finaliser runs before the table has been consulted */
    Diversion diversion;
} pending;

static PyObject *lent_code, *own_table;

static void take_table_back(void) {
    if (!lent_code)
        return;
    PyObject **table = &FIELD(PyObject *, lent_code, layout->exception_table);
    Py_DecRef(*table);
    *table = own_table;
    lent_code = NULL;
}

/* The first instruction at which an opcode event is sure to be reported. */
static int first_traced_instruction(PyObject *code) {
    PyObject *bytecode = PyObject_GetAttrString(code, "co_code");
    const unsigned char *bytes = (const unsigned char *)PyBytes_AsString(bytecode);
    int offset = 0;
    while (bytes[offset] != OPCODE_RESUME)
        offset += 2;
    Py_DecRef(bytecode);
    return offset / 2 + 1;
}

static PyObject *catch_all_table(int handler) {
    const unsigned char big = VARINT_MORE | VARINT_MASK;
    const unsigned char high = VARINT_MORE | (unsigned char)(handler >> VARINT_BITS);
    const unsigned char low = (unsigned char)(handler & VARINT_MASK);
    const unsigned char entry[] = {ENTRY_START, big, big, big, big, VARINT_MASK, high, low, 0};
    return PyBytes_FromStringAndSize((const char *)entry, sizeof entry);
}

void step_begin(PyObject *frame, PyObject *event_tuple, const Diversion *diversion) {
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    pending.frame = frame;
    pending.first_error = new_reference(event_tuple);
    pending.diversion = *diversion;
    take_table_back();
    lent_code = layout_frame_code(frame);
    PyObject **table = &FIELD(PyObject *, lent_code, layout->exception_table);
    own_table = *table;
    *table = catch_all_table(first_traced_instruction(lent_code));
    FIELD(char, frame, layout->trace_lines) = false;
    FIELD(char, frame, layout->trace_lines + 1) = true; /* f_trace_opcodes */
    PyErr_Restore(type, error, traceback);
}

bool step_is_pending(void) {
    return pending.frame != NULL;
}

static int local_count(PyObject *code) {
    PyObject *count = PyObject_GetAttrString(code, "co_nlocals");
    int result = (int)PyLong_AsLong(count);
    Py_DecRef(count);
    return result;
}

/* The old code is never released: the interpreter still points into it. */
static void finish(PyObject *frame) {
    Diversion diversion = pending.diversion;
    PyObject *first_error = pending.first_error;
    pending.frame = NULL;
    void *data = layout_frame_data(frame);
    PyObject **slots = &FIELD(PyObject *, data, layout->slots);
    int *used = &FIELD(int, data, layout->stack_depth);

    PyObject *old_values = PyList_New(*used);
    for (int i = 0; i < *used; i++)
        PyList_SetItem(old_values, i, slots[i] ? slots[i] : none());
    int locals = local_count(diversion.code);
    for (int i = 0; i < locals; i++)
        slots[i] = none();
    slots[locals] = diversion.error;
    *used = locals + 1;
    FIELD(PyObject *, data, layout->code) = diversion.code;
    FIELD(char *, data, layout->instruction) = layout_instructions(diversion.code) + diversion.offset;
    FIELD(char, frame, layout->trace_lines + 1) = false;

    Py_DecRef(old_values);
    Py_DecRef(first_error);
}

bool step_event(PyObject *frame, int event) {
    take_table_back();
    if (frame != pending.frame || event != TRACE_OPCODE)
        return false;
    finish(frame);
    return true;
}
