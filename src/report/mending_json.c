#include "base/text.h"
#include "report/json.h"
#include "report/mending.h"
#include "report/transcript.h"
#include "source/diff.h"

enum { MOST_LOCATIONS = 100 };

static json_t *locations_json(Arena *arena, const Mending *mending) {
    json_t *list = json_array();
    for (size_t i = 0; i < mending->locations.count && i < MOST_LOCATIONS; i++) {
        const Location *location = &mending->locations.items[i];
        json_array_append_new(list,
                              json_pack("{s:o, s:I, s:o, s:f, s:o}", "file", json_text(arena, location->file), "line",
                                        (json_int_t)location->line, "element", json_text(arena, location->element),
                                        "score", location->score, "reason", json_text(arena, location->reason)));
    }
    return list;
}

static json_t *failing_json(Arena *arena, const Mending *mending) {
    json_t *list = json_array();
    for (const Test *test = mending->failing.items; test < mending->failing.items + mending->failing.count; test++)
        json_array_append_new(list, json_pack("{s:o, s:s, s:o}", "name", json_text(arena, test->name), "status",
                                              test_status_names[test->result.status], "detail",
                                              json_text(arena, test->detail)));
    return list;
}

json_t *report_json_located(Arena *arena, const Mending *mending) {
    json_t *object = json_object();
    json_object_set_new(object, "locations", locations_json(arena, mending));
    json_object_set_new(object, "language", json_text(arena, mending->language));
    json_object_set_new(object, "tests", json_integer((json_int_t)mending->tests));
    json_object_set_new(object, "failing", failing_json(arena, mending));
    json_object_set_new(object, "tried", json_integer((json_int_t)mending->tried));
    json_object_set_new(object, "explanation", json_text(arena, mending->explanation));
    json_object_set_new(object, "model", report_json_model_use(arena, &mending->transcript));
    json_object_set_new(object, "notes", json_texts(arena, &mending->notes));
    return object;
}

json_t *report_json_proposal(Arena *arena, const Proposal *proposal) {
    if (!proposal)
        return json_null();
    json_t *object = json_object();
    const char *diff = text_valid(arena, diff_write(arena, &proposal->patch, DIFF_USUAL_CONTEXT));
    json_object_set_new(object, "diff", json_string(diff));
    json_object_set_new(object, "generator", json_text(arena, proposal->generator));
    json_object_set_new(object, "family", json_text(arena, proposal->family));
    json_object_set_new(object, "summary", json_text(arena, proposal->summary));
    json_object_set_new(object, "prior", json_real(proposal->prior));
    bool is_rated = proposal->verdict.outcome == CHECK_PASSED && !proposal->vouched;
    json_object_set_new(object, "confidence", is_rated ? json_string(level_names[proposal->level]) : json_null());
    json_object_set_new(object, "mends", json_integer(proposal->verdict.tests.fixed));
    json_object_set_new(object, "breaks", json_integer(proposal->verdict.tests.broken));
    json_object_set_new(object, "alarm", json_text(arena, proposal->alarm));
    json_object_set_new(object, "refusal", json_text(arena, proposal->refusal));
    return object;
}

static json_t *difference_json(Arena *arena, const Counterexample *difference) {
    if (!difference)
        return json_null();
    return json_pack("{s:o, s:o, s:o}", "input", json_text(arena, difference->input), "repair",
                     json_text(arena, difference->old), "rival", json_text(arena, difference->new));
}

json_t *report_json_mended(Arena *arena, const Mending *mending, const Record *record) {
    json_t *object = json_object();
    json_object_set_new(object, "status", json_string(report_status(mending)));
    json_object_set_new(object, "repair", report_json_proposal(arena, mending->repair));
    json_object_set_new(object, "id", record->id ? json_integer(record->id) : json_null());
    json_object_set_new(object, "applied", json_boolean(record->applied));
    json_object_set_new(object, "rival", report_json_proposal(arena, mending->rival));
    json_object_set_new(object, "difference", difference_json(arena, mending->difference));
    json_object_set_new(object, "partial", report_json_proposal(arena, mending->partial));
    json_object_set_new(object, "hint", json_null());
    if (mending->report_title)
        json_object_set_new(object, "checked", json_text(arena, mending->checks));
    json_object_set_new(object, "passed", json_integer((json_int_t)mending->passed));
    json_t *located = report_json_located(arena, mending);
    json_object_update(object, located);
    json_decref(located);
    return object;
}
