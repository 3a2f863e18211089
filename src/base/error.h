/* error.h: a failure and its cause. The lowest layer records the fact, callers add their purpose, and only the
 * command line prints. An Error holds its own text, so it outlives any arena. */
#pragma once

#include "base/str.h"

typedef struct {
    char text[1024];
    char hint[256]; /* what to try next, or empty */
    int code;       /* the system's number for it, or 0 */
} Error;

void error_record(Error *err, int errno_value, const char *format, ...) PRINTF_LIKE(3);
void error_prefix(Error *err, const char *format, ...) PRINTF_LIKE(2);
void error_advise(Error *err, const char *format, ...) PRINTF_LIKE(2);

/* Each is false, to be returned. They are macros so that the compiler and the analyser can see that. */
#define error_set(err, ...) (error_record((err), 0, __VA_ARGS__), false)
#define error_errno(err, errno_value, ...) (error_record((err), (errno_value), __VA_ARGS__), false)
#define error_wrap(err, ...) (error_prefix((err), __VA_ARGS__), false)
#define error_hint(err, ...) (error_advise((err), __VA_ARGS__), false)
