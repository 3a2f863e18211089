/* replies.h: what the warm worker says of tests, as the engine's types. */
#pragma once

#include "parts/runner.h"

#include <jansson.h>

/* Adds a reply's evidence to the survey's. Gives the survey's position for each of the reply's places. */
bool reply_read_evidence(Arena *arena, const json_t *reply, Survey *survey, Indexes *places, Error *err);
/* `whole` names a test that stands for the whole command. */
bool reply_read_survey(Arena *arena, const json_t *reply, const char *whole, Survey *out, Error *err);
Probes reply_read_probes(Arena *arena, const json_t *reply, size_t variants);
/* One job's list of results, as far as it got. */
void reply_read_results(const json_t *results, const Job *job);
void reply_read_loadings(Arena *arena, const json_t *reply, Loading *out, size_t count);
/* With the evidence, if the feeding was traced. False also if there is no reply. */
bool reply_read_feeding(Arena *arena, const json_t *reply, const Feeding *feeding, Fed *out, Error *err);
