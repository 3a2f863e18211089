/* calls.h: one call of the C library, recorded or replayed by a description of its function. Every argument and result
 * here is an integer or a pointer, so on x86-64 and arm64 all fit one signature. */
#pragma once

#include "entries.h"

#include <sys/uio.h>

enum { MOST_ARGUMENTS = 7, MOST_FILLED = 3 };

typedef enum {
    SIZE_NONE,
    SIZE_FIXED,
    SIZE_PER_RESULT,   /* the result counts the items, and `counter` says how many would fit */
    SIZE_PER_ARGUMENT, /* `counter` counts them */
    SIZE_POINTED_AT,   /* `counter` points at a length that goes in and out */
    SIZE_OF_TEXT,
} Sizing;

/* Memory that an argument points at. */
typedef struct {
    Sizing sizing;
    int argument, counter;
    size_t item_bytes;
} Piece;

#define ONE(argument, Type)                                                                                            \
    { SIZE_FIXED, (argument), 0, sizeof(Type) }
#define RESULT_MANY(argument, Type)                                                                                    \
    { SIZE_PER_RESULT, (argument), (argument) + 1, sizeof(Type) }
#define MANY(argument, Type)                                                                                           \
    { SIZE_PER_ARGUMENT, (argument), (argument) + 1, sizeof(Type) }
#define MEASURED(argument)                                                                                             \
    { SIZE_POINTED_AT, (argument), (argument) + 1, 1 }
#define TEXT(argument)                                                                                                 \
    { SIZE_OF_TEXT, (argument), 0, 1 }

typedef struct Call Call;
typedef struct {
    const char *name;
    bool blocks;
    bool gives_pointer; /* so that it fails with NULL, and not below 0 */
    bool is_redone;     /* it matters to the process itself, so a replay makes it too */
    bool opens;         /* so a replay is in doubt if a thread that is not followed calls it */
    Piece given;        /* a path, or what is sent */
    Piece filled[MOST_FILLED];
    bool (*is_of_interest)(const long *arguments); /* may be NULL */
    void (*exchange)(Call *call);                  /* what the pieces cannot say; may be NULL */

    void *real;
    uint32_t number;
} Function;

struct Call {
    Function *function;
    const long *arguments;
    long result;
    bool has_failed, is_replayed;
    size_t room[MOST_FILLED]; /* for a measured piece, before the call */
};

long call_through_journal(Function *function, const long *arguments);
long call_really(Function *function, const long *arguments);
/* The first `bytes` of what these describe. */
void call_exchange_vectors(const struct iovec *vectors, size_t count, size_t bytes);

#define ONLY_A_RESULT .blocks = false

/* Defines the function of this name, from the fields of a Function. */
#define JOURNALED(symbol, ...)                                                                                         \
    EXPORTED long journaled_##symbol(long, long, long, long, long, long) __asm__(#symbol);                             \
    long journaled_##symbol(long a, long b, long c, long d, long e, long f) {                                          \
        static Function function = {.name = #symbol, __VA_ARGS__};                                                     \
        return call_through_journal(&function, (const long[MOST_ARGUMENTS]){a, b, c, d, e, f});                        \
    }
/* With the name that a program built for large files uses. */
#define JOURNALED_TWICE(symbol, ...) JOURNALED(symbol, __VA_ARGS__) JOURNALED(symbol##64, __VA_ARGS__)
#define BY_PATH(argument) .given = TEXT(argument)
