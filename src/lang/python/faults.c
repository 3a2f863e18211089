/* What kind of fault an exception reports. The wordings are those of CPython 3.8 and later. */
#include "lang/python/python.h"

#include <string.h>

/* The first rule that fits wins. A subject is the first thing in quotes from the phrase on. */
static const struct {
    const char *type, *phrase;
    FaultKind kind;
} rules[] = {
    {"KeyError", "", FAULT_MISSING_KEY},
    {"IndexError", "", FAULT_BAD_INDEX},
    {"ZeroDivisionError", "", FAULT_ZERO_DIVISOR},
    {"StopIteration", "", FAULT_EXHAUSTED},
    {"UnboundLocalError", "variable '", FAULT_UNSET_NAME},
    {"NameError", "variable '", FAULT_UNSET_NAME},
    {"NameError", "name '", FAULT_UNKNOWN_NAME},
    {"AttributeError", "'NoneType' object", FAULT_NULL},
    {"AttributeError", "has no attribute", FAULT_NO_MEMBER},
    {"TypeError", "unexpected keyword argument", FAULT_UNKNOWN_KEYWORD},
    {"TypeError", "required positional argument", FAULT_MISSING_ARGUMENT},
    {"TypeError", "required keyword-only argument", FAULT_MISSING_ARGUMENT},
    {"TypeError", "NoneType", FAULT_NULL},
    {"TypeError", "not None", FAULT_NULL},
    {"TypeError", "arguments converted during", FAULT_FORMAT_COUNT},
    {"TypeError", "not enough arguments for format", FAULT_FORMAT_COUNT},
    {"TypeError", "unhashable type", FAULT_UNHASHABLE},
    {"TypeError", "expected numpy.ndarray", FAULT_NOT_ARRAY},
    {"TypeError", "", FAULT_BAD_TYPE},
    {"ValueError", "too many values to unpack", FAULT_TOO_MANY_PARTS},
    {"ValueError", "not enough values to unpack", FAULT_TOO_FEW_PARTS},
    {"ValueError", "truth value of", FAULT_ARRAY_TRUTH},
    {"UnicodeError", "", FAULT_BAD_ENCODING},
    {"ValueError", "", FAULT_BAD_VALUE},
};

static const NamedKind demands[] = {
    {"expected string", VALUE_STR},
    {"expected str", VALUE_STR},
    {"must be str", VALUE_STR},
    {"must be a string", VALUE_STR},
    {"requires string", VALUE_STR},
    {"string pattern on a bytes", VALUE_STR},
    {"bytes-like object is required", VALUE_BYTES},
    {"must be bytes", VALUE_BYTES},
    {"must be encoded", VALUE_BYTES},
    {"bytes pattern on a string", VALUE_BYTES},
    {"interpreted as an integer", VALUE_INT},
    {"indices must be integers", VALUE_INT},
    {"integer argument expected", VALUE_INT},
    {"by non-int", VALUE_INT},
    {"must be real number", VALUE_FLOAT},
    {NULL, VALUE_OBJECT},
};

static ValueKind wanted_by(const char *message) {
    const NamedKind *demand = demands;
    while (demand->name && !strstr(message, demand->name))
        demand++;
    return demand->kind;
}

static Str first_quoted(const char *text) {
    Str rest = str_from(text);
    str_cut(&rest, '\'');
    return str_cut(&rest, '\'');
}

Fault python_classify(const Exception *exception) {
    for (size_t i = 0; i < COUNT(rules); i++) {
        const char *phrase = strstr(exception->message, rules[i].phrase);
        if (phrase && exception_is(exception, rules[i].type))
            return (Fault){rules[i].kind, first_quoted(phrase), wanted_by(exception->message)};
    }
    return (Fault){FAULT_OTHER, str_from(""), VALUE_OBJECT};
}
