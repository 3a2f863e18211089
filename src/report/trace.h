/* trace.h: the debugger's answers, as docs/trace.md lists them, made into text and kept short. */
#pragma once

#include "base/str.h"

#include <jansson.h>

/* As text, or as one line of JSON. Where that would be more than `most_bytes`, the middle of its longest list is taken
 * out of `answer`. */
Str report_trace(Arena *arena, json_t *answer, bool as_json, size_t most_bytes);

/* trace_text.c */
void report_trace_text(Buf *page, const json_t *answer);
