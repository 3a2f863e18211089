/* listing.h: many frames, a line each. Their arguments and results are added as far as a moment's replaying allows.
 * Each result is a new array. */
#pragma once

#include "trace/tracing.h"

json_t *listing_of_frames(const Inquiry *inquiry, const FrameList *frames);
/* For frame 0, the calls that no traced frame made. */
json_t *listing_of_tree(const Inquiry *inquiry, uint32_t frame, size_t depth);
/* The functions that were called, in the order of their first calls. */
json_t *listing_of_routines(const Inquiry *inquiry);
