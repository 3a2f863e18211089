#include "live/policy.h"

static const char *with_cause(Arena *arena, const char *fact, const char *cause) {
    return cause ? str_format(arena, "%s: %s", fact, cause) : fact;
}

static const char *objection_to_any(Arena *arena, const Verdict *verdict) {
    const Counterexample *example = verdict->counterexample;
    if (verdict->outcome == CHECK_FAILED)
        return with_cause(arena, "the crashing call still fails", verdict->detail);
    if (example)
        return str_format(arena, "it changes what a working input gives: %s gave %s, and would give %s", example->input,
                          example->old, example->new);
    if (!verdict->exact)
        return with_cause(arena, "the program cannot go on exactly",
                          verdict->resume ? verdict->resume : verdict->detail);
    return NULL;
}

static const char *objection_to_generated(Arena *arena, const Settings *settings, const Trial *trial) {
    const Verdict *verdict = &trial->verdict;
    if (verdict->outcome != CHECK_PASSED)
        return with_cause(arena, "the crashing call could not be replayed", verdict->detail);
    if (verdict->rehearsal == CHECK_FAILED)
        return "the program failed again when it ran ahead with the patch";
    if (verdict->reached == 0 && !trial->candidate.confined)
        return "no working input ran the edit, so it could not be compared with the old code";
    if (trial->level < settings->confidence)
        return str_format(arena, "its confidence is '%s', and the run asks for '%s' (see --confidence)",
                          level_names[trial->level], level_names[settings->confidence]);
    return NULL;
}

const char *policy_objection(Arena *arena, const Settings *settings, const Trial *trial) {
    if (trial->candidate.alarm)
        return str_format(arena, "a model wrote it, and it adds %s, which only a person may approve",
                          trial->candidate.alarm);
    const char *objection = objection_to_any(arena, &trial->verdict);
    if (!objection && !trial->candidate.vouched)
        objection = objection_to_generated(arena, settings, trial);
    if (!objection && settings->on_crash == ON_CRASH_SUGGEST)
        objection = "the run only suggests (--on-crash=suggest)";
    return objection;
}
