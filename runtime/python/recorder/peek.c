#include "peek.h"

#include "../native/bounds.h"
#include "aside.h"

#include <fcntl.h>
#include <sys/wait.h>

enum { PEEK_MS = 1000, EXECUTION_MS = 10000, MOST_ATTEMPTS = 4, RECURSION_HEADROOM = 200, USUAL_DESCRIPTORS = 200 };
static const rlim_t EXTRA_MEMORY = (rlim_t)2 << 30;

OPTIONAL void PyFrame_LocalsToFast(void *frame, int clear);

static PyObject *peeks, *executing, *conditions;

static PyObject *or_nothing(PyObject *subject) {
    return subject ? subject : Py_Ellipsis;
}

/* True in the fork. The replay waits for it. */
static bool fork_to_look(int milliseconds, int *status) {
    Answer *answer = &recording->desk.answer;
    bool was_paused = journal_pause(true);
    answer->spelling_type[0] = '\0';
    answer->is_peeking = true;
    pid_t child = fork();
    if (child == 0) {
        size_t in_use = 0;
        recorder_state = RECORDER_OFF;
        bounds_die_after(milliseconds);
        if (bounds_privatise_maps(recording, &in_use))
            bounds_lower_limit(RLIMIT_AS, in_use + EXTRA_MEMORY);
        Py_SetRecursionLimit(Py_GetRecursionLimit() + RECURSION_HEADROOM);
        return true;
    }
    *status = -1;
    while (child > 0 && waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    answer->is_peeking = false;
    journal_pause(was_paused);
    return false;
}

static bool blame_repr(void) {
    ProbeDesk *desk = &recording->desk;
    size_t used = strlen(desk->stalling_types);
    size_t room = sizeof desk->stalling_types - used;
    const char *type = desk->answer.spelling_type;
    return type[0] && (size_t)snprintf(desk->stalling_types + used, room, "%s\n", type) < room;
}

void peek_at(uint32_t label, StepKind kind, PeekDepth depth, PyObject *subject) {
    for (int attempt = 0, status = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (fork_to_look(PEEK_MS, &status)) {
            PyObject_CallMethod(peeks, "look", "OIiiO", PyEval_GetFrame(), label, kind, depth, or_nothing(subject));
            _exit(EXIT_SUCCESS);
        }
        if (status == 0 || !blame_repr())
            return;
    }
}

/* The program's descriptors are only numbers here. Each is made to fail, and not to mean some other file. */
static void spoil_descriptors(void) {
    int useless = open("/", O_PATH);
    for (int fd = STDERR_FILENO + 1; fd < USUAL_DESCRIPTORS; fd++)
        dup3(useless, fd, 0);
    dup3(useless, STDIN_FILENO, 0);
}

void peek_execute(bool is_at_the_end, PyObject *subject) {
    int status = 0;
    recording->desk.answer.has_executed = true;
    if (!fork_to_look(EXECUTION_MS, &status)) {
        recording->desk.answer.was_slow = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
        replay_end(REPLAY_DONE, "");
    }
    spoil_descriptors();
    void *frame = PyEval_GetFrame();
    PyObject *goes_on = PyObject_CallMethod(executing, "execute", "OiO", frame, is_at_the_end, or_nothing(subject));
    if (goes_on != Py_True)
        _exit(EXIT_SUCCESS);
    recorder_state = RECORDER_SUPPOSING;
}

void peek_at_supposed_end(StepKind kind, PyObject *subject) {
    recorder_state = RECORDER_OFF;
    PyObject_CallMethod(executing, "conclude", "OiO", PyEval_GetFrame(), kind, or_nothing(subject));
    _exit(EXIT_SUCCESS);
}

bool peek_in_place(const char *function, uint32_t number, PyObject *subject) {
    Aside aside = aside_begin();
    PyObject *result = PyObject_CallMethod(conditions, function, "OIO", PyEval_GetFrame(), number, or_nothing(subject));
    Py_DecRef(result);
    PyErr_Clear();
    aside_end(aside);
    return result == Py_True;
}

static PyObject *use_modules(PyObject *Py_UNUSED(module), PyObject *arguments) {
    return PyArg_ParseTuple(new_reference(arguments), "OOO", &peeks, &executing, &conditions) ? none() : NULL;
}

/* From 3.13 a frame's variables are written through, and this does nothing. */
static PyObject *store_locals(PyObject *Py_UNUSED(module), PyObject *frame) {
    if (PyFrame_LocalsToFast)
        PyFrame_LocalsToFast(frame, false);
    return none();
}

static PyObject *count_failed_condition(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return PyLong_FromUnsignedLong(++recording->desk.answer.failed_conditions);
}

static PyObject *tell(PyObject *Py_UNUSED(module), PyObject *line) {
    ProbeDesk *desk = &recording->desk;
    size_t size = (size_t)PyBytes_Size(line);
    if (size < ANSWER_TEXT_BYTES - desk->answer.text_bytes) {
        memcpy(desk->text + desk->answer.text_bytes, PyBytes_AsString(line), size);
        desk->answer.text_bytes += (uint32_t)size;
    }
    return none();
}

static PyObject *order_text(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return PyUnicode_DecodeFSDefault(recording->desk.order.text);
}

static PyObject *stalling_types(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    return PyBytes_FromString(recording->desk.stalling_types);
}

static PyObject *now_spelling(PyObject *Py_UNUSED(module), PyObject *type) {
    (void)snprintf(recording->desk.answer.spelling_type, DETAIL_BYTES, "%s", PyBytes_AsString(type));
    return none();
}

PyMethodDef peek_methods[] = {
    {"use_modules", use_modules, METH_VARARGS, NULL},
    {"store_locals", store_locals, METH_O, NULL},
    {"count_failed_condition", count_failed_condition, METH_NOARGS, NULL},
    {"tell", tell, METH_O, NULL},
    {"order_text", order_text, METH_NOARGS, NULL},
    {"stalling_types", stalling_types, METH_NOARGS, NULL},
    {"now_spelling", now_spelling, METH_O, NULL},
    {0},
};
