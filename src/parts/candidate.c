#include "parts/candidate.h"

#include <string.h>

const char *const check_names[CHECK_COUNT] = {"unknown", "passed", "failed"};
const char *const level_names[LEVEL_COUNT] = {"any", "likely", "sure"};

bool verdict_refutes(const Verdict *verdict) {
    return verdict->outcome == CHECK_FAILED || verdict->counterexample || verdict->rehearsal == CHECK_FAILED;
}

bool verdicts_agree(const Verdict *a, const Verdict *b) {
    return a->behaviour && b->behaviour && strcmp(a->behaviour, b->behaviour) == 0;
}

double candidate_promise(const Candidate *candidate) {
    return MAX(candidate->prior, candidate->promise);
}

const char *candidate_join_texts(Arena *arena, const char *first, const char *second) {
    if (!first || !second)
        return first ? first : second;
    return strstr(first, second) ? first : str_format(arena, "%s; %s", first, second);
}
