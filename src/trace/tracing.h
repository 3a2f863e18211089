/* tracing.h: what the files of this folder share: one recorded run, and the answer that is being put together. */
#pragma once

#include "source/shelf.h"
#include "trace/capture.h"
#include "trace/frames.h"

#include <jansson.h>

/* It lasts as long as the session. */
typedef struct {
    Arena *arena;
    Capture capture;
    Frames frames;
    Project project; /* with the sources as they were when the program ended */
    Shelf shelf;
    int caller; /* the connection that waits for the answer; or -1 */
} Traced;

/* One command. */
typedef struct {
    Arena *arena;
    Traced *traced;
    const Frames *frames;
    json_t *answer;
    size_t most_bytes;
} Inquiry;

/* Whether nobody wants the answer any more. */
bool traced_is_cancelled(const Traced *traced);

void inquiry_note(const Inquiry *inquiry, const char *format, ...) PRINTF_LIKE(2);
/* A new reference: the frame's name, or null. */
json_t *inquiry_frame_name(const Inquiry *inquiry, uint32_t frame);
/* Sets "end", and "result" or "error" if `subject` is a text. */
void inquiry_set_end(json_t *object, RunEnd end, json_t *subject);
