/* The mutators of numbers, text and the other values that have no parts. */
#include "internals.h"
#include "mutate.h"

#define COUNT(array) ((Py_ssize_t)(sizeof(array) / sizeof((array)[0])))
#define ONE_OF(mutator, array) ((array)[mutator_below(mutator, COUNT(array))])

enum { LONGEST_TEXT = 4096, LONGEST_PIECE = 8, SMALL_STEP = 16, BYTE_VALUES = 256, ASCII_VALUES = 128 };

typedef PyObject *(*LeafMutator)(Mutator *mutator, PyObject *value);

/* Takes the reference to its argument, which may be NULL. */
static PyObject *call_with(PyObject *object, const char *method, PyObject *argument) {
    PyObject *result = object && argument ? PyObject_CallMethod(object, method, "(O)", argument) : NULL;
    Py_DecRef(argument);
    return result;
}

static PyObject *mutate_bool(Mutator *mutator, PyObject *value) {
    return PyBool_FromLong(value == Py_False && !mutator->shrinks);
}

static long long small_step(Mutator *mutator) {
    long long size = mutator_below(mutator, 2) ? 1 : 1 + mutator_below(mutator, SMALL_STEP);
    return mutator_below(mutator, 2) ? size : -size;
}

static long long changed_number(Mutator *mutator, long long number) {
    static const long long edges[] = {0, 1, -1, 2, 3, 10, 100, 127, 128, 255, 256, 1000, 32767, -32768, 65535, 65536};
    if (mutator->shrinks)
        return mutator_below(mutator, 2) ? number / 2 : number - (number > 0) + (number < 0);
    PyObject *word = mutator_word(mutator, &PyLong_Type);
    int overflow;
    switch (mutator_below(mutator, 8)) {
    case 0:
        return ONE_OF(mutator, edges);
    case 1:
        return mutator_below(mutator, 4);
    case 2:
        return -number;
    case 3:
        return number ^ (1LL << mutator_below(mutator, SMALL_STEP));
    case 4:
        return mutator_below(mutator, 2) ? number / 2 : number * 2;
    case 5: /* a constant in a comparison is a boundary, and so are its neighbours */
        return (word ? PyLong_AsLongLongAndOverflow(word, &overflow) % (1LL << 60) : 0) + mutator_below(mutator, 3) - 1;
    default:
        return number + small_step(mutator);
    }
}

static PyObject *mutate_int(Mutator *mutator, PyObject *value) {
    int overflow;
    long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    return PyLong_FromLongLong(changed_number(mutator, number % (1LL << 61)));
}

static PyObject *mutate_float(Mutator *mutator, PyObject *value) {
    static const double edges[] = {0.0, 1.0, -1.0, 0.5, 0.1, 1e-9, 1e9, 1e-300, 1e300};
    static const double factors[] = {-1.0, 0.5, 2.0, 0.1, 10.0, 0.001, 1000.0, 1.0000001};
    double number = PyFloat_AsDouble(value);
    bool is_modest = number > -1e15 && number < 1e15;
    long long whole = is_modest ? (long long)number : 1;
    if (mutator->shrinks)
        return PyFloat_FromDouble((double)(mutator_below(mutator, 2) ? whole : changed_number(mutator, whole)));
    switch (mutator_below(mutator, 4)) {
    case 0:
        return PyFloat_FromDouble(ONE_OF(mutator, edges));
    case 1:
        return PyFloat_FromDouble(is_modest ? number * ONE_OF(mutator, factors) : 1.0);
    case 2:
        return PyFloat_FromDouble((double)changed_number(mutator, whole));
    default:
        return PyFloat_FromDouble(number + (double)small_step(mutator) / 4);
    }
}

/* `text` with the part from `start` to `stop` replaced. Takes the reference to `piece`, which may be NULL. */
static PyObject *splice(PyObject *text, Py_ssize_t start, Py_ssize_t stop, PyObject *piece) {
    PyObject *head = piece ? PySequence_GetSlice(text, 0, start) : NULL;
    PyObject *tail = head ? PySequence_GetSlice(text, stop, PY_SSIZE_T_MAX) : NULL;
    PyObject *front = tail ? PySequence_Concat(head, piece) : NULL;
    PyObject *result = front ? PySequence_Concat(front, tail) : NULL;
    Py_DecRef(front);
    Py_DecRef(tail);
    Py_DecRef(head);
    Py_DecRef(piece);
    return result;
}

static PyObject *random_character(Mutator *mutator, bool is_bytes) {
    static const int odd[] = {' ', '\n', '\t', '0', '1',  '9',  '-',   '.',   ',',  ':',
                              '/', '"',  'a',  'Z', 0xDF, 0xE9, 0x130, 0x663, 0xA0, 0xD55C};
    int code = mutator_below(mutator, 2) ? ONE_OF(mutator, odd)
                                         : (int)mutator_below(mutator, is_bytes ? BYTE_VALUES : ASCII_VALUES);
    char byte = (char)(code % BYTE_VALUES);
    return is_bytes ? PyBytes_FromStringAndSize(&byte, 1) : PyUnicode_FromOrdinal(code);
}

static PyObject *random_piece(Mutator *mutator, PyObject *text) {
    PyObject *word = mutator_word(mutator, Py_TYPE(text));
    Py_ssize_t choice = mutator_below(mutator, 4);
    if (choice == 0 && word)
        return new_reference(word);
    if (choice != 1)
        return random_character(mutator, PyBytes_Check(text));
    Py_ssize_t start = mutator_below(mutator, PyObject_Size(text));
    return PySequence_GetSlice(text, start, start + 1 + mutator_below(mutator, LONGEST_PIECE));
}

/* For str and bytes alike. */
static PyObject *mutate_text(Mutator *mutator, PyObject *text) {
    enum { CUT, CUT_REST, CUT_START, INSERT, INSERT_TOO, OVERWRITE, OVERWRITE_TOO, SWAP_CASE, CHOICES };
    Py_ssize_t length = PyObject_Size(text);
    Py_ssize_t start = mutator_below(mutator, length + 1);
    switch (mutator_below(mutator, mutator->shrinks || length > LONGEST_TEXT ? INSERT : CHOICES)) {
    case CUT:
        return splice(text, start, start + 1 + mutator_below(mutator, LONGEST_PIECE), PySequence_GetSlice(text, 0, 0));
    case CUT_REST:
        return PySequence_GetSlice(text, 0, start);
    case CUT_START:
        return PySequence_GetSlice(text, start, length);
    case INSERT:
    case INSERT_TOO:
        return splice(text, start, start, random_piece(mutator, text));
    case SWAP_CASE:
        return PyObject_CallMethod(text, "swapcase", NULL);
    default:
        return splice(text, start, start + 1, random_piece(mutator, text));
    }
}

static PyObject *mutate_enum(Mutator *mutator, PyObject *value) {
    PyObject *members = PySequence_List((PyObject *)Py_TYPE(value));
    PyObject *other = members ? PyList_GetItem(members, mutator_below(mutator, PyList_Size(members))) : NULL;
    bool is_flag = PyObject_HasAttrString(value, "__xor__") && PyObject_HasAttrString(value, "_missing_");
    PyObject *result = NULL;
    if (other && !mutator->shrinks)
        result = is_flag && mutator_below(mutator, 2) ? PyNumber_Xor(value, other) : new_reference(other);
    if (result && Py_TYPE(result) != Py_TYPE(value)) { /* an IntEnum, which has the operator but is no flag */
        Py_DecRef(result);
        result = new_reference(other);
    }
    Py_DecRef(members);
    return result;
}

/* A value that is made again from a mutation of something inside it. */
static PyObject *mutate_through(Mutator *mutator, PyObject *value) {
    PyObject *inside = shape_help("inside_of", value, NULL);
    PyObject *changed = inside ? mutate(mutator, inside) : NULL;
    PyObject *result = changed ? shape_help("around", value, changed) : NULL;
    Py_DecRef(changed);
    Py_DecRef(inside);
    return result;
}

static PyObject *mutate_path(Mutator *mutator, PyObject *path) {
    PyObject *parent = PyObject_GetAttrString(path, "parent");
    PyObject *name = PyObject_GetAttrString(path, "name");
    PyObject *result = NULL;
    Py_ssize_t choice = mutator_below(mutator, 4);
    if (choice == 0 && parent) {
        result = new_reference(parent);
    } else if (choice == 1 && name && !mutator->shrinks) { /* one folder deeper */
        PyObject *folder = call_with(parent, "joinpath", random_piece(mutator, name));
        result = call_with(folder, "joinpath", new_reference(name));
        Py_DecRef(folder);
    } else {
        result = mutate_through(mutator, path);
    }
    Py_DecRef(name);
    Py_DecRef(parent);
    return result;
}

static PyObject *mutate_pattern(Mutator *mutator, PyObject *pattern) {
    static const char *const pieces[] = {"(\\w+)", "(\\d+)", "(.*)", "(x)?", "\\s*", ".", "|", "?", "*", "^", "$"};
    if (mutator->shrinks || mutator_below(mutator, 2))
        return mutate_through(mutator, pattern);
    PyObject *source = shape_help("inside_of", pattern, NULL);
    if (!source)
        return NULL;
    const char *piece = ONE_OF(mutator, pieces);
    Py_ssize_t place = mutator_below(mutator, PyObject_Size(source) + 1);
    PyObject *changed =
        splice(source, place, place, PyBytes_Check(source) ? PyBytes_FromString(piece) : PyUnicode_FromString(piece));
    PyObject *result = changed ? shape_help("around", pattern, changed) : NULL;
    Py_DecRef(changed);
    Py_DecRef(source);
    return result;
}

static const LeafMutator mutators[] = {
    [SHAPE_BOOL] = mutate_bool,       [SHAPE_INT] = mutate_int,         [SHAPE_FLOAT] = mutate_float,
    [SHAPE_STR] = mutate_text,        [SHAPE_BYTES] = mutate_text,      [SHAPE_ENUM] = mutate_enum,
    [SHAPE_PATH] = mutate_path,       [SHAPE_PATTERN] = mutate_pattern, [SHAPE_DATE] = mutate_through,
    [SHAPE_DECIMAL] = mutate_through, [SHAPE_ARRAY] = mutate_through,   [SHAPE_BUFFER] = mutate_through,
};

PyObject *mutate_leaf(Mutator *mutator, PyObject *value, Shape shape) {
    return (Py_ssize_t)shape < COUNT(mutators) && mutators[shape] ? mutators[shape](mutator, value) : NULL;
}
