/* reader.h: a swipl process that reads source text for us, and runs none of it. See runtime/prolog/reader.pl. */
#pragma once

#include "parts/runner.h"

#include <jansson.h>
#include <sys/types.h>

/* Start one with its plan. It is for one thread. */
typedef struct {
    const TestPlan *plan;
    pid_t process;
    int channel;
    bool has_failed;
} Reader;

/* The reply, which the caller releases; NULL if swipl cannot be run, or does not answer in time. The first request
 * starts the process. */
json_t *reader_ask(Reader *reader, const char *type, Str text);
void reader_stop(Reader *reader);
