/* spelling.h: what the templates need from a language: how its exceptions read, how things are written in it, and a
 * little knowledge of its library. */
#pragma once

#include "parts/evidence.h"

typedef enum {
    FAULT_OTHER,
    FAULT_MISSING_KEY,
    FAULT_BAD_INDEX,
    FAULT_ZERO_DIVISOR,
    FAULT_NULL,
    FAULT_BAD_TYPE,
    FAULT_BAD_VALUE,
    FAULT_TOO_MANY_PARTS, /* to unpack */
    FAULT_TOO_FEW_PARTS,
    FAULT_FORMAT_COUNT, /* a tuple was taken for a format's arguments */
    FAULT_UNHASHABLE,
    FAULT_BAD_ENCODING,
    FAULT_ARRAY_TRUTH, /* an array was used as a test */
    FAULT_NOT_ARRAY,
    FAULT_REFUSED,    /* by the project's own assertion or throw */
    FAULT_UNSET_NAME, /* a variable that only another path assigns */
    FAULT_EXHAUSTED,  /* an iterator */
    FAULT_NO_MEMBER,
    FAULT_UNKNOWN_NAME,
    FAULT_MISSING_ARGUMENT,
    FAULT_UNKNOWN_KEYWORD,
} FaultKind;

typedef struct {
    FaultKind kind;
    Str subject;      /* the name or key that the message is about; may be empty */
    ValueKind wanted; /* the kind of value that the message asks for, or VALUE_OBJECT */
} Fault;

/* How loosely an expression holds together, tightest first. */
typedef enum { BIND_ATOM, BIND_ARITHMETIC, BIND_COMPARE, BIND_NOT, BIND_AND, BIND_OR, BIND_CHOICE, BIND_BARE } Binding;

/* The comments give Python's spelling. */
typedef enum {
    FORM_IS_NULL,      /* $1 is None */
    FORM_NOT_NULL,     /* $1 is not None */
    FORM_IS_EMPTY,     /* not $1 */
    FORM_NOT_EMPTY,    /* $1 */
    FORM_HAS_ITEMS,    /* len($1) > 0 */
    FORM_IS_ZERO,      /* $1 == 0 */
    FORM_NOT_ZERO,     /* $1 != 0 */
    FORM_HAS_KEY,      /* $2 in $1 */
    FORM_LACKS_KEY,    /* $2 not in $1 */
    FORM_HAS_INDEX,    /* len($1) > $2 */
    FORM_LACKS_INDEX,  /* len($1) <= $2 */
    FORM_HAS_COUNT,    /* len($1) >= $2 */
    FORM_LACKS_COUNT,  /* len($1) < $2 */
    FORM_HAS_MEMBER,   /* hasattr($1, "$2") */
    FORM_LACKS_MEMBER, /* not hasattr($1, "$2") */
    FORM_IS_TYPE,      /* isinstance($1, $2) */
    FORM_NOT_TYPE,     /* not isinstance($1, $2) */
    FORM_AND,          /* $1 and $2 */
    FORM_OR,           /* $1 or $2 */
    FORM_CHOICE,       /* $2 if $1 else $3 */
    FORM_OR_DEFAULT,   /* $1 or $2 */
    FORM_GET,          /* $1.get($2) */
    FORM_GET_OR,       /* $1.get($2, $3) */
    FORM_GET_OR_ADD,   /* $1.setdefault($2, $3) */
    FORM_REMOVE_KEY,   /* $1.pop($2, None) */
    FORM_UPDATE,       /* $1 = $2 $3 $4 */
    FORM_MEMBER_OR,    /* getattr($1, "$2", $3) */
    FORM_FIRST_SLICE,  /* $1[:1] */
    FORM_LAST_SLICE,   /* $1[-1:] */
    FORM_SLICE,        /* $1[$2:$3] */
    FORM_PREFIX,       /* $1[:$2] */
    FORM_PADDED,       /* ($1 + [$2] * $3)[:$3] */
    FORM_CLAMPED,      /* min($2, len($1) - 1) */
    FORM_MEMBER,       /* $1.$2 */
    FORM_QUOTED,       /* "$1" */
    FORM_LIST_OF_ONE,  /* [$1] */
    FORM_TUPLE_OF_ONE, /* ($1,) */
    FORM_ANY_ITEM,     /* $1.any($2), where $1 is the array library */
    FORM_ALL_ITEMS,    /* $1.all($2) */
    FORM_TO_ARRAY,     /* $1.asarray($2) */
    FORM_SUCCESSOR,    /* $1 + 1 */
    FORM_CONVERT,      /* $1($2) */
    FORM_EACH_TO_TEXT, /* map(str, $1) */
    FORM_DECODE,       /* $1.decode() */
    FORM_ENCODE,       /* $1.encode() */
    FORM_KEYWORD,      /* $1=$2 */
    FORM_EITHER_TYPE,  /* ($1, $2) */
    FORM_RETURN,       /* return $1 */
    FORM_RETURN_NOTHING,
    FORM_CONTINUE,
    FORM_BREAK,
    FORM_NOTHING,   /* pass */
    FORM_IMPORT,    /* import $1 */
    FORM_LINE,      /* $1, then a new line */
    FORM_NEXT_LINE, /* a new line, then $1 */
    FORM_ASSIGN,    /* $1 = $2 */
    FORM_IF,        /* if $1: $2 */
    FORM_TRY,       /* try: $1 except $2: $3 */
    FORM_NOT,       /* not $1 */
    FORM_STATEMENT, /* $1, on its own */
    FORM_ELSE,      /* a new line, then else: $1 */
    FORM_BLOCK,     /* $1, as one statement; only where a body need not be a block */
    FORM_THROW,     /* raise $1(); only where tests say what they expect */
    FORM_COUNT
} FormName;

enum { FORM_MOST_HOLES = 4 };

/* In a pattern, a newline starts a line at the statement's indentation and a tab is one more level. */
typedef struct {
    const char *pattern;
    Binding binding;
    Binding holes[FORM_MOST_HOLES]; /* the loosest that each takes without parentheses */
} Form;

typedef struct {
    const char *name;
    ValueKind kind;
} NamedKind;

/* An argument that a library function can be given, after its one other, to stop it raising. */
typedef struct {
    const char *callee;
    FaultKind fault;
    const char *prefix; /* what comes before the value */
    const char *value;  /* NULL where it stands in for the call's result */
} OptionalArgument;

/* Each list ends with NULL, or with a zeroed row. */
typedef struct {
    Fault (*classify)(const Exception *exception);
    Form forms[FORM_COUNT];
    const char *empty[VALUE_KIND_COUNT]; /* each kind's emptiest value, where it has one */
    const char *types[VALUE_KIND_COUNT];
    const char *true_value, *own_object, *constructor, *array_library, *path_type, *optional_type;
    const char *and_operator, *or_operator, *length_function, *type_test, *iterator_function;
    const char *lookup_method, *join_method, *split_method, *encode_method;
    const char *const *negative_comparisons;
    const NamedKind *readers;    /* methods, and the kind of value that has them */
    const NamedKind *mutators;   /* those that change it */
    const NamedKind *consumers;  /* functions, and the kind that they usually take */
    const NamedKind *converters; /* methods and functions, and the kind that they give */
    const OptionalArgument *optional_arguments;
    const char *const *pure_calls; /* safe to evaluate twice */
    const char *const *searches;   /* methods that raise if their argument is not in the collection */
    const char *const *removals;   /* methods that take something out of one */
    const char *const *modules;    /* those of the standard library that are most used */
    const char *const *builtins;   /* names that need no import */
    const char *const *catchable;  /* exceptions that need no import, and that are narrow enough to catch */
    const char *const *catch_alls; /* those that are not */
} Spelling;

bool spelling_lists(const char *const *names, Str name);
/* VALUE_OBJECT if it is not listed. */
ValueKind spelling_kind(const NamedKind *table, Str name);
