#include "live/taking.h"

#include "live/policy.h"

#include <inttypes.h>

enum { MOST_ROLLBACKS_TRIED = 3 };

static const char *objection(const Taking *taking, const Trial *trial) {
    const Session *session = taking->session;
    const char *to_patch = policy_objection(session->arena, &session->settings, trial);
    if (to_patch)
        return to_patch;
    if (taking->withdrawn && !trial->candidate.vouched)
        return str_format(session->arena,
                          "you withdrew patch %" PRId64 " for this crash, so darn takes no other by itself"
                          " ('darn forget %" PRId64 "' lifts that)",
                          taking->withdrawn, taking->withdrawn);
    return taking->is_shared ? limits_objection_to_repeat(&session->limits) : limits_objection(&session->limits);
}

static bool take_if_allowed(Taking *taking, Trial *trial, Error *err) {
    Session *session = taking->session;
    trial->refusal = objection(taking, trial);
    if (!trial->refusal && !taking->is_shared)
        trial->refusal = limits_claim_heal(&session->limits);
    if (trial->refusal)
        return true;
    if (!taking->is_shared)
        taking->test = paused_write_test(&session->paused, session->arena, &trial->candidate.patch);
    session->backdrop.rerun = taking->test.trace;
    return paused_commit(&session->paused, err);
}

bool taking_confirm(Taking *taking, Trial *trial, Error *err) {
    Session *session = taking->session;
    backdrop_begin_stage(session->arena, &session->backdrop, "checking the best patch");
    return paused_confirm(&session->paused, session->arena, trial, err) && take_if_allowed(taking, trial, err);
}

/* On a busy machine the short comparison may end before any input reaches the edit, so that is left to the long one. */
bool taking_offer(void *self, Arena *arena, Trial *trial, Error *err) {
    (void)arena;
    Taking *taking = self;
    Trial if_reached = *trial;
    if_reached.verdict.reached++;
    trial->refusal = objection(taking, &if_reached) ? objection(taking, trial) : NULL;
    return trial->refusal || taking_confirm(taking, trial, err);
}

/* A patch to code that made the bad value long before still fails in place, which says nothing against it. */
static bool lacks_only_a_way(const Taking *taking, const Trial *trial) {
    Trial at_best = *trial;
    at_best.verdict.exact = true;
    at_best.verdict.outcome = CHECK_PASSED;
    return trial->judged && paused_needs_rollback(&trial->verdict) && !objection(taking, &at_best);
}

bool taking_roll_back(Taking *taking, Findings *findings, Error *err) {
    Session *session = taking->session;
    size_t tried = 0;
    for (size_t i = 0; i < findings->trials.count && tried < MOST_ROLLBACKS_TRIED && !findings->winner; i++) {
        Trial *trial = findings->trials.items[i];
        if (!lacks_only_a_way(taking, trial))
            continue;
        tried++;
        const char *obstacle = NULL;
        if (!paused_try_rollback(&session->paused, session->arena, trial, &obstacle, err) ||
            (!obstacle && !take_if_allowed(taking, trial, err)))
            return false;
        if (obstacle && tried == 1)
            session_note(session, obstacle);
        findings->winner = obstacle || trial->refusal ? NULL : trial;
    }
    return true;
}
