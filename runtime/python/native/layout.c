#include "layout.h"

// clang-format off
static const Layout rows[] = {
    {.minor = 8, .family = FAMILY_BLOCKS, .code = 32, .locals = 56, .slots = 360, .instruction = 104,
     .stack_base = 64, .stack_top = 72, .block_count = 112, .blocks = 120, .trace = 80,
     .trace_function = 64, .profile_function = 56},
    {.minor = 9, .family = FAMILY_BLOCKS, .code = 32, .locals = 56, .slots = 360, .instruction = 104,
     .stack_base = 64, .stack_top = 72, .block_count = 112, .blocks = 120, .trace = 80,
     .trace_function = 64, .profile_function = 56},
    {.minor = 10, .family = FAMILY_BLOCKS, .code = 32, .locals = 56, .slots = 352, .instruction = 96,
     .stack_base = 64, .stack_depth = 80, .state = 108, .block_count = 104, .blocks = 112, .trace = 72,
     .trace_function = 64, .profile_function = 56},
    {.minor = 11, .family = FAMILY_TRACED, .code = 32, .locals = 24, .slots = 72, .instruction = 56,
     .stack_depth = 64, .data = 24, .trace_lines = 44,
     .trace_function = 72, .profile_function = 64, .c_frame = 56, .exception_table = 40, .file_name = 112,
     .current_frame = 8, .basic_size = 32},
    {.minor = 12, .family = FAMILY_MONITORED, .code = 0, .locals = 40, .slots = 72, .instruction = 56, .data = 24},
    {.minor = 13, .family = FAMILY_MONITORED, .code = 0, .locals = 40, .slots = 72, .instruction = 56, .data = 24},
    {.minor = 14, .family = FAMILY_MONITORED, .code = 0, .locals = 40, .slots = 80, .instruction = 56, .data = 24,
     .tagged_slots = true},
    {.minor = 15, .family = FAMILY_MONITORED, .code = 0, .locals = 40, .slots = 80, .instruction = 56, .data = 24,
     .tagged_slots = true},
};
// clang-format on

const Layout *layout;

bool layout_select(int minor) {
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        if (rows[i].minor == minor) {
            layout = &rows[i];
            return true;
        }
    }
    PyErr_SetString(PyExc_RuntimeError, "darn does not know this version's frames");
    return false;
}

char *layout_instructions(PyObject *code) {
    /* The instructions are the variable-sized tail of the object. */
    PyObject *size = PyObject_GetAttrString((PyObject *)Py_TYPE(code), "__basicsize__");
    if (!size)
        return NULL;
    Py_ssize_t offset = PyLong_AsSsize_t(size);
    Py_DecRef(size);
    return (char *)code + offset;
}
