/* internals.h: what CPython exports beyond the limited API, and small helpers for references.
 * The symbols are weak because some exist only in the versions that need them. */
#pragma once

#include <Python.h>

#define OPTIONAL __attribute__((weak, visibility("default")))

typedef int (*TraceFunction)(PyObject *object, PyObject *frame, int event, PyObject *argument);
enum { TRACE_EXCEPTION = 1, TRACE_OPCODE = 7 };

typedef struct {
    void *context;
    void *(*allocate)(void *context, size_t size);
    void *(*allocate_zeroed)(void *context, size_t count, size_t size);
    void *(*resize)(void *context, void *block, size_t size);
    void (*release)(void *context, void *block);
} Allocator;
enum { ALLOCATOR_RAW = 0, ALLOCATOR_OF_OBJECTS = 2 };

OPTIONAL void PyEval_SetTrace(TraceFunction function, PyObject *object);
OPTIONAL PyObject *PyFrame_New(PyThreadState *thread, PyObject *code, PyObject *globals, PyObject *locals);
OPTIONAL PyObject *PyGen_New(PyObject *frame);
OPTIONAL PyObject *PyObject_GenericGetDict(PyObject *object, void *context);
OPTIONAL int PyFunction_SetClosure(PyObject *function, PyObject *closure);
OPTIONAL PyInterpreterState *PyInterpreterState_Main(void);
OPTIONAL PyThreadState *PyInterpreterState_ThreadHead(PyInterpreterState *interpreter);
OPTIONAL PyThreadState *PyThreadState_Next(PyThreadState *thread);
OPTIONAL int PySys_AddAuditHook(int (*hook)(const char *event, PyObject *arguments, void *data), void *data);
OPTIONAL void PyMem_GetAllocator(int domain, Allocator *allocator);
OPTIONAL void PyMem_SetAllocator(int domain, Allocator *allocator);

/* The headers' macros for these differ between the versions that one build must serve. */
static inline PyObject *new_reference(PyObject *object) {
    Py_IncRef(object);
    return object;
}

static inline PyObject *none(void) {
    return new_reference(Py_None);
}
