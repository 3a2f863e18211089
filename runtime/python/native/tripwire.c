#include "tripwire.h"

#include "tracer.h"

/* A program that hardly awaits is left as it is. */
enum { AWAITS_BEFORE_LAYING = 1000 };
/* Small objects end at 512 bytes. Another block of this size arms a thread for nothing, until its next `await`. */
enum { TELLTALE_BYTES = 520, COLLECTOR_BYTES = 16 };

enum { PLACES_FOR_NAMES = 1021 };

static Allocator original;
static bool is_laid;
static _Thread_local bool has_tripped;
/* The names of files that are not the project's, by address: an allocator cannot call on Python. */
static PyObject *foreign_names[PLACES_FOR_NAMES];

static PyObject *name_of(PyObject *code) {
    return FIELD(PyObject *, code, layout->file_name);
}

static PyObject **place_for(PyObject *name) {
    return &foreign_names[(uintptr_t)name % PLACES_FOR_NAMES];
}

static bool runs_foreign_code(PyThreadState *thread) {
    void *frame = FIELD(void *, FIELD(void *, thread, layout->c_frame), layout->current_frame);
    PyObject *name = frame ? name_of(FIELD(PyObject *, frame, layout->code)) : NULL;
    return name && *place_for(name) == name;
}

/* The caller need not hold the lock, or be one of Python's threads. */
static void *allocate(void *context, size_t size) {
    PyThreadState *thread = size == TELLTALE_BYTES ? PyGILState_GetThisThreadState() : NULL;
    if (thread && !runs_foreign_code(thread)) {
        has_tripped = true;
        tracer_arm(thread);
    }
    return original.allocate(context, size);
}

/* An allocator with a context is someone's hook, such as tracemalloc's, and would take this one away with itself. */
static bool lay(void) {
    PyMem_GetAllocator(ALLOCATOR_RAW, &original);
    if (original.context)
        return false;
    Allocator hooked = original;
    hooked.allocate = allocate;
    PyMem_SetAllocator(ALLOCATOR_RAW, &hooked);
    PyObject_Free(PyObject_Malloc(TELLTALE_BYTES));
    if (has_tripped) /* not so under PYTHONMALLOC=malloc */
        FIELD(Py_ssize_t, &PyTraceBack_Type, layout->basic_size) = TELLTALE_BYTES - COLLECTOR_BYTES;
    return has_tripped;
}

bool tripwire_takes_over(void) {
    static size_t awaits;
    if (++awaits == AWAITS_BEFORE_LAYING && layout->family == FAMILY_TRACED)
        is_laid = lay();
    return is_laid;
}

void tripwire_ignore(PyObject *code) {
    if (!is_laid)
        return;
    PyObject **place = place_for(name_of(code));
    PyObject *displaced = *place;
    *place = new_reference(name_of(code));
    Py_DecRef(displaced);
}
