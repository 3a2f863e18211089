/* moments.h: a frame's steps as the statements that are shown. A loop keeps its first two passes and its last. */
#pragma once

#include "probe/recording.h"
#include "trace/outline.h"

typedef struct {
    const Statement *statement;       /* for a gap, one beside it */
    uint32_t start, end;              /* steps: its own first, and the one at which its work is done */
    uint32_t pass;                    /* that it begins; or 0 */
    bool is_leaving;                  /* it is a `with`, come to again after its body */
    uint32_t skipped_passes, omitted; /* either makes it a gap */
} Moment;
typedef LIST(Moment) Moments;

/* Each loop also keeps the pass `wanted_pass`. If there are more than `most`, those in the middle are omitted. */
Moments moments_fold(FrameOutline *outline, const Step *steps, uint32_t count, uint32_t wanted_pass, size_t most);
bool moment_is_gap(const Moment *moment);
