/* transcript.h: what a model was asked and what that cost, for a person and as JSON. */
#pragma once

#include "parts/transcript.h"

#include <jansson.h>

/* One line; none if no request was made. */
void report_model_use(Buf *page, const Transcript *transcript);
/* A line for each request. */
void report_exchanges(Buf *page, const Transcript *transcript);
/* Each prompt and reply in full. */
void report_transcript(Buf *page, const Transcript *transcript);

/* null if no request was made. */
json_t *report_json_model_use(Arena *arena, const Transcript *transcript);
json_t *report_json_transcript(Arena *arena, const Transcript *transcript);
