/* story.h: one frame's whole life: its caller, its arguments, its statements with what they did, and its end. */
#pragma once

#include "trace/outline.h"
#include "trace/tracing.h"

typedef LIST(const Statement *) Path;

/* A new reference. If `path` is not NULL it gets every statement that ran, in order, up to a limit. */
json_t *story_tell(const Inquiry *inquiry, uint32_t frame, uint32_t wanted_pass, Path *path);
FrameOutline story_outline(const Inquiry *inquiry, uint32_t frame);
