#include "issue/relevance.h"

#include <string.h>

static bool has_frame_in_sources(const Index *index, const Evidence *evidence) {
    for (size_t i = 0; i < evidence->frames.count; i++)
        if (index_entry(index, evidence->frames.items[i].file))
            return true;
    return false;
}

static const char *thrown_by(const ExampleRun *attempt) {
    return attempt->evidence.exception ? attempt->evidence.exception->type : attempt->evidence.thrown;
}

static bool is_error_type(Str word) {
    return (str_ends(word, "Error") && !str_is(word, "Error")) ||
           (str_ends(word, "Exception") && !str_is(word, "Exception"));
}

/* A report that names no exception vouches for its own example's, but not for one from a test that misuses the code. */
static bool is_reported(const char *report, const char *thrown, bool is_test) {
    bool names_any = false;
    Str rest = str_from(report);
    for (Str word = next_identifier(&rest); word.len; word = next_identifier(&rest)) {
        if (str_equal(word, name_without_owner(thrown)))
            return true;
        names_any = names_any || is_error_type(word);
    }
    return !names_any && !is_test;
}

static bool is_assertion(const ExampleRun *attempt) {
    return strstr(attempt->detail, "AssertionError") || strstr(attempt->detail, "Assertion `");
}

static bool runs_sources(const Index *index, const Spectrum *spectrum) {
    for (size_t i = 0; i < spectrum->lines.count; i++)
        if (index_entry(index, spectrum->lines.items[i].file))
            return true;
    return false;
}

const char *relevance_objection(const Index *index, const char *report, const ExampleRun *attempt, bool is_test) {
    const char *thrown = thrown_by(attempt);
    if (attempt->is_broken)
        return "it cannot be built or loaded";
    if (attempt->status > TEST_CRASHED && !is_test)
        return "it has to be stopped";
    if (has_frame_in_sources(index, &attempt->evidence))
        return !thrown || is_reported(report, thrown, is_test) ? NULL : "that is not the error in the report";
    bool has_raised = thrown || strstr(attempt->detail, "Error:");
    bool fails_plainly = !has_raised && (is_test || attempt->status == TEST_CRASHED);
    bool is_telling = (is_assertion(attempt) || fails_plainly) && runs_sources(index, &attempt->evidence.spectrum);
    return is_telling ? NULL : "that is not in the project's code";
}

bool relevance_is_own_check(const Index *index, const ExampleRun *attempt) {
    return is_assertion(attempt) && !has_frame_in_sources(index, &attempt->evidence);
}
