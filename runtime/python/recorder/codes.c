/* Which code objects are the project's, and their names. Each is kept alive, so that its address stays its own. */
#include "../native/project.h"
#include "recorder.h"
#include "snapshot.h"
#include "table.h"

#include <stdio.h>
#include <string.h>

enum { FLAG_GENERATOR = 0x20, FLAG_COROUTINE = 0x80, FLAG_ITERABLE_COROUTINE = 0x100, FLAG_ASYNC_GENERATOR = 0x200 };
enum { IS_KNOWN = 1, IS_RESUMABLE = 2, FLAG_BITS = 2, MOST_NAME_BYTES = 512 };
/* A program may compile code without end. */
enum { MOST_FOREIGN_KEPT = 50000 };

static Table known;
static PyObject *objects[RECORDING_MOST_CODES];
static uint32_t code_count, name_bytes = 1;
static size_t foreign_count;

PyObject *codes_object(uint32_t number) {
    return number <= code_count ? objects[number] : NULL;
}

static long number_attribute(PyObject *code, const char *name) {
    PyObject *value = PyObject_GetAttrString(code, name);
    long number = value ? PyLong_AsLong(value) : 0;
    Py_DecRef(value);
    return number;
}

static CodeKind kind_of(PyObject *code) {
    long flags = number_attribute(code, "co_flags");
    if (flags & (FLAG_COROUTINE | FLAG_ITERABLE_COROUTINE))
        return CODE_COROUTINE;
    if (flags & FLAG_ASYNC_GENERATOR)
        return CODE_ASYNC_GENERATOR;
    return flags & FLAG_GENERATOR ? CODE_GENERATOR : CODE_FUNCTION;
}

static uint32_t add_name(const char *name) {
    size_t size = strlen(name) + 1;
    if (name_bytes + size > RECORDING_NAME_BYTES)
        return 0;
    uint32_t offset = name_bytes;
    name_bytes += (uint32_t)size;
    if (recorder_state == RECORDER_RECORDING) {
        memcpy(recording->names + offset, name, size);
        recording->name_bytes = name_bytes;
    }
    return offset;
}

/* Takes the reference to `text`. */
static void copy_text(char *out, size_t size, PyObject *text) {
    PyObject *bytes = text ? PyUnicode_EncodeFSDefault(text) : NULL;
    (void)snprintf(out, size, "%s", bytes ? PyBytes_AsString(bytes) : "?");
    Py_DecRef(bytes);
    Py_DecRef(text);
}

static void write_entry(uint32_t number, RecordedCode entry) {
    if (recorder_state == RECORDER_RECORDING) {
        recording->codes[number] = entry;
        recording->code_count = number;
    } else if (memcmp(&recording->codes[number], &entry, sizeof entry) != 0) {
        replay_end(REPLAY_DIVERGED, "it loaded other code than the original");
    }
}

/* The functions and classes inside it are added with it, which gives each its dotted name in every version. */
static void add_code(PyObject *code, uint32_t path, const char *outer) {
    char own[MOST_NAME_BYTES / 2], name[MOST_NAME_BYTES];
    if (code_count + 1 == RECORDING_MOST_CODES || *table_slot(&known, code) > IS_KNOWN)
        return;
    copy_text(own, sizeof own, PyObject_GetAttrString(code, "co_name"));
    (void)snprintf(name, sizeof name, "%s%s%s", outer, outer[0] ? "." : "", own);
    CodeKind kind = kind_of(code);
    uint32_t number = ++code_count;
    objects[number] = new_reference(code);
    *table_slot(&known, code) = number << FLAG_BITS | IS_KNOWN | (kind == CODE_FUNCTION ? 0 : IS_RESUMABLE);
    write_entry(number, (RecordedCode){path, add_name(name), (uint32_t)number_attribute(code, "co_firstlineno"), kind});

    bool is_unnamed_scope = strcmp(own, "<module>") == 0 || strncmp(own, "<generic ", strlen("<generic ")) == 0;
    PyObject *constants = PyObject_GetAttrString(code, "co_consts");
    for (Py_ssize_t i = 0; constants && i < PyTuple_Size(constants); i++)
        if (Py_TYPE(PyTuple_GetItem(constants, i)) == Py_TYPE(code))
            add_code(PyTuple_GetItem(constants, i), path, is_unnamed_scope ? outer : name);
    Py_DecRef(constants);
}

static void meet(PyObject *code) {
    char path[PATH_MAX];
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    bool was_paused = journal_pause(true);
    PyObject *own_path = project_path(code);
    journal_pause(was_paused);
    if (own_path || ++foreign_count <= MOST_FOREIGN_KEPT)
        *table_slot(&known, new_reference(code)) = IS_KNOWN;
    if (own_path) {
        copy_text(path, sizeof path, own_path);
        if (recorder_state == RECORDER_WAITING)
            recorder_state = snapshot_claim() ? RECORDER_RECORDING : RECORDER_OFF;
        if (recorder_state == RECORDER_RECORDING || recorder_state == RECORDER_REPLAYING)
            add_code(code, add_name(path), "");
    }
    PyErr_Restore(type, error, traceback);
}

KnownCode codes_know(PyObject *code) {
    uint32_t facts = *table_slot(&known, code);
    if (!facts) {
        meet(code);
        facts = *table_slot(&known, code);
    }
    return (KnownCode){.number = facts >> FLAG_BITS, .is_resumable = facts & IS_RESUMABLE};
}
