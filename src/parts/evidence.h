/* evidence.h: what is known about a failure. Every field is optional, and a part declares which it needs. */
#pragma once

#include "source/edit.h"

typedef enum {
    VALUE_OBJECT,
    VALUE_NONE,
    VALUE_BOOL,
    VALUE_INT,
    VALUE_FLOAT,
    VALUE_STR,
    VALUE_BYTES,
    VALUE_LIST,
    VALUE_TUPLE,
    VALUE_SET,
    VALUE_DICT,
    VALUE_CALLABLE,
    VALUE_CHAR,
    VALUE_POINTER,
    VALUE_KIND_COUNT
} ValueKind;

/* A bounded summary of a value in the program. Its texts are untrusted. */
typedef struct {
    ValueKind kind;
    const char *type, *repr;
    bool falsy;    /* known to count as false */
    long length;   /* -1 where it has none */
    Strings names; /* its attributes or its text keys, where the exception is about a missing one */
} Value;

typedef struct {
    const char *name;
    Value value;
} Local;

/* What one part of the failing statement gives. */
typedef struct {
    Span span;
    const char *raises; /* an exception's type, or NULL if there is a value */
    Value value;
} Observation;

typedef struct Frame Frame;
struct Frame {
    const char *file, *function;
    long line;
    Span span; /* the expression that raised, or its statement, in the file's current text */
    LIST(Local) locals;
    LIST(Observation) observations;
    LIST(Frame) moments; /* if it was followed: its locals before each of its first lines, and with line 0 at its end */
};

typedef struct {
    const char *type, *message;
    Strings bases;   /* nearest first */
    bool deliberate; /* the project wrote the raise or the assertion */
} Exception;

/* A line that a failing test depends on, and how many tests ran it. */
typedef struct {
    const char *file;
    long line;
    size_t failed, passed;
    size_t failed_later; /* failing tests that did not run it, but came after it in one process */
} Covered;

typedef struct {
    size_t failed, passed;
    LIST(Covered) lines;
} Spectrum;

/* What a compiler or a reader says of a place that it cannot take. */
typedef struct {
    const char *file, *message;
    long line, column; /* from 1; the column is 0 if it is not known */
} Diagnostic;
typedef LIST(Diagnostic) Diagnostics;

typedef struct {
    const char *test, *how;
    const char *detail;  /* or NULL */
    Str input, expected; /* for a case; otherwise zeroed */
    Frame call;          /* its last call into the sources, with the arguments; its file is NULL if that is not known */
    Frame stop;          /* likewise, the innermost frame in the sources where it raised or hung */
} FailingTest;

/* A text that a test wanted, and what it got. */
typedef struct {
    Str expected, actual;
} Mismatch;

/* A zeroed Type is one that is not known. */
typedef struct Type Type;
typedef struct TypeFacts TypeFacts;
struct Type {
    ValueKind kind;
    Str name;
    const Type *item; /* what it holds or points to, or NULL */
    /* The rest is known only from a compiler: see facts.h. The last two are for the type of an expression. */
    const TypeFacts *facts;
    const TypeFacts *bound; /* the widest that its place takes */
    bool is_class;          /* it names the type, and is no value of it */
};

/* What a name held as the tests ran: a variable of the function at a line, or else a member of the type `owner`. */
typedef struct {
    const char *owner; /* the file, for a variable */
    long line;         /* 0 for a member */
    const char *name;
    Type type;
} Sighting;

typedef struct {
    const Exception *exception;
    LIST(Frame) frames; /* the project's own, innermost first */

    /* From a run of tests. */
    Strings sources;            /* the files that may be patched */
    Strings test_files;         /* the language's other files */
    LIST(FailingTest) failures; /* the first few, the most telling first */
    Spectrum spectrum;
    Diagnostics diagnostics;
    LIST(Mismatch) mismatches;
    const char *thrown;          /* the type behind the frames, where that is all that is known of the exception */
    Strings expected_exceptions; /* the types that failing tests wanted thrown */
    LIST(Sighting) sightings;
} Evidence;

typedef enum {
    EVIDENCE_EXCEPTION = 1 << 0,
    EVIDENCE_FRAMES = 1 << 1,
    EVIDENCE_SOURCES = 1 << 2,
    EVIDENCE_SPECTRUM = 1 << 3,
    EVIDENCE_DIAGNOSTICS = 1 << 4,
    EVIDENCE_FAILURE = 1 << 5, /* something that can be run, and fails */
} EvidenceField;

/* `needs` is a set of EvidenceField. */
bool evidence_has(const Evidence *evidence, unsigned needs);
bool exception_is(const Exception *exception, const char *type);
