/* replies.h: what the warm worker says of tests, as the engine's types. */
#pragma once

#include "parts/runner.h"

#include <jansson.h>

TestStatus reply_status(const json_t *name);
/* Adds a reply's evidence to the survey's. Gives the survey's position for each of the reply's places. */
bool reply_read_evidence(Arena *arena, const json_t *reply, Survey *survey, Indexes *places, Error *err);
/* `whole` names a test that stands for the whole command. */
bool reply_read_survey(Arena *arena, const json_t *reply, const char *whole, Survey *out, Error *err);
Probes reply_read_probes(Arena *arena, const json_t *reply, size_t variants);
/* One job's list of results, as far as it got. */
void reply_read_results(const json_t *results, const Job *job);
Fed reply_read_fed(Arena *arena, const json_t *reply);
