/* replay.h: having a snapshot carry out an order. */
#pragma once

#include "trace/tracing.h"

typedef enum { FIDELITY_EXACT, FIDELITY_DOUBTFUL, FIDELITY_PARTIAL, FIDELITY_DIVERGED, FIDELITY_COUNT } Fidelity;
extern const char *const fidelity_names[FIDELITY_COUNT];

typedef struct {
    Fidelity fidelity;
    bool is_done;
    const ProbeDesk *desk; /* good until the next replay */
    json_t *peeks;         /* an array, for the caller to release */
} Replayed;

/* Cleared, for the caller to fill in. */
Order *replay_order(const Inquiry *inquiry, OrderKind kind);
/* From the last snapshot at or before `from`. The work is expected to end by the time `until`, and is given up after
 * `limit_ms` if that is not 0. Whatever keeps it from being exact is noted in the answer, but for that limit. */
Replayed replay_run(const Inquiry *inquiry, uint32_t from, uint32_t until, int64_t limit_ms);

/* The times of the snapshots around a run: the first is at or before it, and the second after it or UINT32_MAX. */
void replay_stretch(const Inquiry *inquiry, uint32_t time, uint32_t *start, uint32_t *end);
/* Borrowed; the last with this label whose kind is among the bits of `kinds`, or NULL. */
json_t *replay_peek(const json_t *peeks, uint32_t label, unsigned kinds);
