/* facts.h: what a compiler knows of one source's types. The types of two sources cannot be compared. */
#pragma once

#include "base/map.h"
#include "parts/evidence.h"

typedef struct {
    Str name;
    Type type; /* of a method: what it gives */
    /* The rest is known only from a compiler. */
    bool is_method, is_static, is_final;
    bool is_standard; /* it belongs to the language's own library */
    LIST(const TypeFacts *) parameters;
} Member;
typedef LIST(Member) Members;

#define CONSTRUCTOR_NAME "<init>"

struct TypeFacts {
    Type type;
    size_t number;
    bool may_be_null;
    bool *takers; /* by number: the types that it can be assigned to */
    Members members;
};

typedef struct {
    Span reach;
    Str name;
    Type type;
    bool is_final;
} LocalFacts;

/* A stretch of code in which a class's members can be named by themselves. */
typedef struct {
    Span span;
    Type owner;
    bool is_static;
} Region;

typedef struct {
    LIST(TypeFacts) types;
    Map expressions; /* from the bytes of a Span to a Type */
    LIST(LocalFacts) locals;
    LIST(Region) regions; /* outer ones first */
} Facts;

/* Where facts come from. `of` is NULL if there is no such source, and gives NULL if it knows nothing of the file. */
typedef struct {
    void *self;
    const Facts *(*of)(void *self, const char *file);
} Typing;

/* NULL if no expression has just that span. */
const Type *facts_type_at(const Facts *facts, Span span);
/* A type's own facts, or else those of a literal of its kind; or NULL. */
const TypeFacts *facts_of_type(const Facts *facts, Type type);
