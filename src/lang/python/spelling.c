#include "lang/python/python.h"

static const NamedKind readers[] = {
    {"strip", VALUE_STR},      {"lstrip", VALUE_STR},   {"rstrip", VALUE_STR},     {"lower", VALUE_STR},
    {"upper", VALUE_STR},      {"title", VALUE_STR},    {"casefold", VALUE_STR},   {"capitalize", VALUE_STR},
    {"split", VALUE_STR},      {"rsplit", VALUE_STR},   {"splitlines", VALUE_STR}, {"partition", VALUE_STR},
    {"startswith", VALUE_STR}, {"endswith", VALUE_STR}, {"replace", VALUE_STR},    {"encode", VALUE_STR},
    {"isdigit", VALUE_STR},    {"find", VALUE_STR},     {"ljust", VALUE_STR},      {"rjust", VALUE_STR},
    {"zfill", VALUE_STR},      {"decode", VALUE_BYTES}, {"get", VALUE_DICT},       {"items", VALUE_DICT},
    {"keys", VALUE_DICT},      {"values", VALUE_DICT},  {NULL, VALUE_OBJECT},
};

static const NamedKind mutators[] = {
    {"append", VALUE_LIST}, {"extend", VALUE_LIST},     {"insert", VALUE_LIST}, {"add", VALUE_SET},
    {"update", VALUE_DICT}, {"setdefault", VALUE_DICT}, {NULL, VALUE_OBJECT},
};

static const NamedKind consumers[] = {
    {"len", VALUE_LIST},       {"list", VALUE_LIST}, {"tuple", VALUE_LIST},    {"set", VALUE_LIST},
    {"sorted", VALUE_LIST},    {"sum", VALUE_LIST},  {"any", VALUE_LIST},      {"all", VALUE_LIST},
    {"enumerate", VALUE_LIST}, {"zip", VALUE_LIST},  {"reversed", VALUE_LIST}, {"join", VALUE_LIST},
    {"extend", VALUE_LIST},    {"dict", VALUE_DICT}, {"update", VALUE_DICT},   {"int", VALUE_INT},
    {"float", VALUE_INT},      {"abs", VALUE_INT},   {"round", VALUE_INT},     {"range", VALUE_INT},
    {"floor", VALUE_INT},      {"ceil", VALUE_INT},  {"iter", VALUE_LIST},     {"frozenset", VALUE_LIST},
    {NULL, VALUE_OBJECT},
};

static const NamedKind converters[] = {
    {"decode", VALUE_STR},      {"join", VALUE_STR},      {"format", VALUE_STR},      {"strip", VALUE_STR},
    {"lower", VALUE_STR},       {"upper", VALUE_STR},     {"str", VALUE_STR},         {"encode", VALUE_BYTES},
    {"bytes", VALUE_BYTES},     {"split", VALUE_LIST},    {"splitlines", VALUE_LIST}, {"sorted", VALUE_LIST},
    {"list", VALUE_LIST},       {"tuple", VALUE_TUPLE},   {"set", VALUE_SET},         {"dict", VALUE_DICT},
    {"int", VALUE_INT},         {"len", VALUE_INT},       {"sum", VALUE_INT},         {"round", VALUE_INT},
    {"float", VALUE_FLOAT},     {"bool", VALUE_BOOL},     {"any", VALUE_BOOL},        {"all", VALUE_BOOL},
    {"startswith", VALUE_BOOL}, {"endswith", VALUE_BOOL}, {"isdigit", VALUE_BOOL},    {"isinstance", VALUE_BOOL},
    {"isspace", VALUE_BOOL},    {"isalpha", VALUE_BOOL},  {"replace", VALUE_STR},     {"lstrip", VALUE_STR},
    {"rstrip", VALUE_STR},      {"floor", VALUE_INT},     {"ceil", VALUE_INT},        {NULL, VALUE_OBJECT},
};

static const OptionalArgument optional_arguments[] = {
    {"max", FAULT_BAD_VALUE, "default=", NULL},
    {"min", FAULT_BAD_VALUE, "default=", NULL},
    {"next", FAULT_EXHAUSTED, "", NULL},
    {"pop", FAULT_MISSING_KEY, "", NULL},
    {"split", FAULT_TOO_MANY_PARTS, "", "1"},
    {"rsplit", FAULT_TOO_MANY_PARTS, "", "1"},
    {"decode", FAULT_BAD_ENCODING, "errors=", "\"replace\""},
    {"encode", FAULT_BAD_ENCODING, "errors=", "\"replace\""},
    {0},
};

static const char *const negative_comparisons[] = {"!=", "not in", "is not", NULL};

static const char *const pure_calls[] = {
    "len",     "abs",        "int",       "float",      "str",    "get",     "strip",   "lstrip", "rstrip",
    "lower",   "upper",      "split",     "splitlines", "keys",   "values",  "items",   "group",  "groups",
    "match",   "search",     "fullmatch", "find",       "rsplit", "replace", "getattr", "type",   "isinstance",
    "hasattr", "startswith", "endswith",  "min",        "max",    NULL};

static const char *const searches[] = {"index", "remove", NULL};

static const char *const removals[] = {"remove", "pop", "popleft", "discard", "clear", "close", "cancel", NULL};

static const char *const modules[] = {
    "ast",       "base64",      "codecs",    "collections", "contextlib", "copy",     "csv",      "datetime",
    "decimal",   "errno",       "functools", "glob",        "hashlib",    "inspect",  "io",       "itertools",
    "json",      "logging",     "math",      "operator",    "os",         "pathlib",  "random",   "re",
    "shutil",    "statistics",  "string",    "struct",      "sys",        "tempfile", "textwrap", "time",
    "traceback", "unicodedata", "uuid",      "warnings",    NULL};

static const char *const builtins[] = {
    "abs",   "all",       "any",     "bool",    "bytearray", "bytes",      "complex", "dict", "enumerate", "filter",
    "float", "frozenset", "getattr", "hasattr", "int",       "isinstance", "len",     "list", "map",       "max",
    "min",   "next",      "print",   "range",   "repr",      "reversed",   "round",   "set",  "sorted",    "str",
    "sum",   "tuple",     "zip",     "False",   "None",      "True",       NULL};

static const char *const catchable[] = {"ArithmeticError",    "AttributeError",
                                        "IndexError",         "KeyError",
                                        "LookupError",        "OverflowError",
                                        "StopIteration",      "TypeError",
                                        "UnicodeDecodeError", "UnicodeEncodeError",
                                        "UnicodeError",       "ValueError",
                                        "ZeroDivisionError",  NULL};

static const char *const catch_alls[] = {"Exception", "BaseException",     "object",         "RuntimeError",
                                         "NameError", "UnboundLocalError", "AssertionError", NULL};

const Spelling python_spelling = {
    .classify = python_classify,
    .forms =
        {
            [FORM_IS_NULL] = {"$1 is None", BIND_COMPARE, {BIND_ARITHMETIC}},
            [FORM_NOT_NULL] = {"$1 is not None", BIND_COMPARE, {BIND_ARITHMETIC}},
            [FORM_IS_EMPTY] = {"not $1", BIND_NOT, {BIND_ATOM}},
            [FORM_NOT_EMPTY] = {"$1", BIND_ATOM, {BIND_ATOM}},
            [FORM_HAS_ITEMS] = {"len($1) > 0", BIND_COMPARE, {BIND_CHOICE}},
            [FORM_IS_ZERO] = {"$1 == 0", BIND_COMPARE, {BIND_ARITHMETIC}},
            [FORM_NOT_ZERO] = {"$1 != 0", BIND_COMPARE, {BIND_ARITHMETIC}},
            [FORM_HAS_KEY] = {"$2 in $1", BIND_COMPARE, {BIND_ARITHMETIC, BIND_ARITHMETIC}},
            [FORM_LACKS_KEY] = {"$2 not in $1", BIND_COMPARE, {BIND_ARITHMETIC, BIND_ARITHMETIC}},
            [FORM_HAS_INDEX] = {"len($1) > $2", BIND_COMPARE, {BIND_CHOICE, BIND_ARITHMETIC}},
            [FORM_LACKS_INDEX] = {"len($1) <= $2", BIND_COMPARE, {BIND_CHOICE, BIND_ARITHMETIC}},
            [FORM_HAS_COUNT] = {"len($1) >= $2", BIND_COMPARE, {BIND_CHOICE, BIND_ARITHMETIC}},
            [FORM_LACKS_COUNT] = {"len($1) < $2", BIND_COMPARE, {BIND_CHOICE, BIND_ARITHMETIC}},
            [FORM_HAS_MEMBER] = {"hasattr($1, \"$2\")", BIND_ATOM, {BIND_CHOICE}},
            [FORM_LACKS_MEMBER] = {"not hasattr($1, \"$2\")", BIND_NOT, {BIND_CHOICE}},
            [FORM_IS_TYPE] = {"isinstance($1, $2)", BIND_ATOM, {BIND_CHOICE}},
            [FORM_NOT_TYPE] = {"not isinstance($1, $2)", BIND_NOT, {BIND_CHOICE}},
            [FORM_AND] = {"$1 and $2", BIND_AND, {BIND_AND, BIND_AND}},
            [FORM_OR] = {"$1 or $2", BIND_OR, {BIND_OR, BIND_OR}},
            [FORM_CHOICE] = {"$2 if $1 else $3", BIND_CHOICE, {BIND_OR, BIND_OR, BIND_CHOICE}},
            [FORM_OR_DEFAULT] = {"$1 or $2", BIND_OR, {BIND_OR, BIND_OR}},
            [FORM_GET] = {"$1.get($2)", BIND_ATOM, {BIND_ATOM, BIND_CHOICE}},
            [FORM_GET_OR] = {"$1.get($2, $3)", BIND_ATOM, {BIND_ATOM, BIND_CHOICE, BIND_CHOICE}},
            [FORM_GET_OR_ADD] = {"$1.setdefault($2, $3)", BIND_ATOM, {BIND_ATOM, BIND_CHOICE, BIND_CHOICE}},
            [FORM_REMOVE_KEY] = {"$1.pop($2, None)", BIND_ATOM, {BIND_ATOM, BIND_CHOICE}},
            [FORM_UPDATE] = {"$1 = $2 $3 $4", BIND_ATOM, {BIND_ATOM}},
            [FORM_MEMBER_OR] = {"getattr($1, \"$2\", $3)", BIND_ATOM, {BIND_CHOICE, BIND_ATOM, BIND_CHOICE}},
            [FORM_FIRST_SLICE] = {"$1[:1]", BIND_ATOM, {BIND_ATOM}},
            [FORM_LAST_SLICE] = {"$1[-1:]", BIND_ATOM, {BIND_ATOM}},
            [FORM_SLICE] = {"$1[$2:$3]", BIND_ATOM, {BIND_ATOM, BIND_ARITHMETIC, BIND_ARITHMETIC}},
            [FORM_PREFIX] = {"$1[:$2]", BIND_ATOM, {BIND_ATOM, BIND_ARITHMETIC}},
            [FORM_PADDED] = {"($1 + [$2] * $3)[:$3]", BIND_ATOM, {BIND_ATOM, BIND_CHOICE, BIND_ATOM}},
            [FORM_CLAMPED] = {"min($2, len($1) - 1)", BIND_ATOM, {BIND_CHOICE, BIND_CHOICE}},
            [FORM_MEMBER] = {"$1.$2", BIND_ATOM, {BIND_ATOM}},
            [FORM_QUOTED] = {"\"$1\"", BIND_ATOM, {BIND_ATOM}},
            [FORM_LIST_OF_ONE] = {"[$1]", BIND_ATOM, {BIND_CHOICE}},
            [FORM_TUPLE_OF_ONE] = {"($1,)", BIND_ATOM, {BIND_CHOICE}},
            [FORM_ANY_ITEM] = {"$1.any($2)", BIND_ATOM, {BIND_ATOM, BIND_CHOICE}},
            [FORM_ALL_ITEMS] = {"$1.all($2)", BIND_ATOM, {BIND_ATOM, BIND_CHOICE}},
            [FORM_TO_ARRAY] = {"$1.asarray($2)", BIND_ATOM, {BIND_ATOM, BIND_CHOICE}},
            [FORM_SUCCESSOR] = {"$1 + 1", BIND_ARITHMETIC, {BIND_ARITHMETIC}},
            [FORM_CONVERT] = {"$1($2)", BIND_ATOM, {BIND_ATOM, BIND_CHOICE}},
            [FORM_EACH_TO_TEXT] = {"map(str, $1)", BIND_ATOM, {BIND_CHOICE}},
            [FORM_DECODE] = {"$1.decode()", BIND_ATOM, {BIND_ATOM}},
            [FORM_ENCODE] = {"$1.encode()", BIND_ATOM, {BIND_ATOM}},
            [FORM_KEYWORD] = {"$1=$2", BIND_ATOM, {BIND_ATOM, BIND_CHOICE}},
            [FORM_EITHER_TYPE] = {"($1, $2)", BIND_ATOM, {BIND_CHOICE, BIND_CHOICE}},
            [FORM_RETURN] = {"return $1", BIND_ATOM, {BIND_BARE}},
            [FORM_RETURN_NOTHING] = {"return", BIND_ATOM, {BIND_ATOM}},
            [FORM_CONTINUE] = {"continue", BIND_ATOM, {BIND_ATOM}},
            [FORM_BREAK] = {"break", BIND_ATOM, {BIND_ATOM}},
            [FORM_NOTHING] = {"pass", BIND_ATOM, {BIND_ATOM}},
            [FORM_IMPORT] = {"import $1", BIND_ATOM, {BIND_ATOM}},
            [FORM_LINE] = {"$1\n", BIND_ATOM, {BIND_BARE}},
            [FORM_NEXT_LINE] = {"\n$1", BIND_ATOM, {BIND_BARE}},
            [FORM_ASSIGN] = {"$1 = $2", BIND_ATOM, {BIND_BARE, BIND_BARE}},
            [FORM_IF] = {"if $1:\n\t$2", BIND_ATOM, {BIND_CHOICE, BIND_BARE}},
            [FORM_TRY] = {"try:\n\t$1\nexcept $2:\n\t$3", BIND_ATOM, {BIND_BARE, BIND_ATOM, BIND_BARE}},
            [FORM_NOT] = {"not $1", BIND_NOT, {BIND_NOT}},
            [FORM_STATEMENT] = {"$1", BIND_ATOM, {BIND_BARE}},
            [FORM_ELSE] = {"\nelse:\n\t$1", BIND_ATOM, {BIND_BARE}},
        },
    .empty =
        {
            [VALUE_NONE] = "None",
            [VALUE_BOOL] = "False",
            [VALUE_INT] = "0",
            [VALUE_FLOAT] = "0.0",
            [VALUE_STR] = "\"\"",
            [VALUE_BYTES] = "b\"\"",
            [VALUE_LIST] = "[]",
            [VALUE_TUPLE] = "()",
            [VALUE_SET] = "set()",
            [VALUE_DICT] = "{}",
        },
    .types =
        {
            [VALUE_BOOL] = "bool",
            [VALUE_INT] = "int",
            [VALUE_FLOAT] = "float",
            [VALUE_STR] = "str",
            [VALUE_BYTES] = "bytes",
            [VALUE_LIST] = "list",
            [VALUE_TUPLE] = "tuple",
            [VALUE_SET] = "set",
            [VALUE_DICT] = "dict",
        },
    .true_value = "True",
    .own_object = "self",
    .constructor = "__init__",
    .path_type = "Path",
    .optional_type = "Optional",
    .array_library = "numpy",
    .and_operator = "and",
    .or_operator = "or",
    .type_test = "isinstance",
    .iterator_function = "iter",
    .length_function = "len",
    .lookup_method = "get",
    .join_method = "join",
    .split_method = "split",
    .encode_method = "encode",
    .negative_comparisons = negative_comparisons,
    .readers = readers,
    .mutators = mutators,
    .consumers = consumers,
    .converters = converters,
    .optional_arguments = optional_arguments,
    .pure_calls = pure_calls,
    .searches = searches,
    .removals = removals,
    .modules = modules,
    .builtins = builtins,
    .catchable = catchable,
    .catch_alls = catch_alls,
};
