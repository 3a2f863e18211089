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

typedef struct {
    const char *file, *function;
    long line;
    Span span; /* the expression that raised, or its statement, in the file's current text */
    LIST(Local) locals;
    LIST(Observation) observations;
} Frame;

typedef struct {
    const char *type, *message;
    Strings bases;   /* nearest first */
    bool deliberate; /* the project wrote the raise or the assertion */
} Exception;

typedef struct {
    const Exception *exception;
    LIST(Frame) frames; /* the project's own, innermost first */
} Evidence;

typedef enum { EVIDENCE_EXCEPTION = 1 << 0, EVIDENCE_FRAMES = 1 << 1 } EvidenceField;

/* `needs` is a set of EvidenceField. */
bool evidence_has(const Evidence *evidence, unsigned needs);
bool exception_is(const Exception *exception, const char *type);
