#include "lang/replies.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "probe/message.h"

static const char *text_at(Arena *arena, const json_t *array, size_t index) {
    const json_t *item = json_array_get(array, index);
    return text_valid(arena, (Str){json_string_value(item), json_string_length(item)});
}

static TestStatus reply_status(const json_t *name) {
    int index = json_is_string(name) ? name_index(test_status_names, TEST_STATUS_COUNT, json_string_value(name)) : -1;
    return index < 0 ? TEST_CRASHED : (TestStatus)index;
}

static double up_to(double most, const json_t *number) {
    return MIN(MAX(json_number_value(number), 0), most);
}

static TestResult read_result(const json_t *status, const json_t *closeness) {
    return (TestResult){reply_status(status), up_to(1, closeness)};
}

/* A type comes as a kind and a name, then those of its items, and so on. */
static const Type *read_type(Arena *arena, const json_t *chain) {
    const Type *item = NULL;
    for (size_t i = json_array_size(chain); i-- > 0;) {
        const json_t *link = json_array_get(chain, i);
        Type *type = ARENA_NEW(arena, Type, 1);
        *type = (Type){
            .kind = message_kind(json_array_get(link, 0)), .name = str_from(text_at(arena, link, 1)), .item = item};
        item = type;
    }
    return item;
}

static void read_observations(Arena *arena, const json_t *reply, Evidence *evidence) {
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach(json_object_get(reply, "sightings"), i, row) {
        const Type *type = read_type(arena, json_array_get(row, 3));
        Sighting seen = {text_at(arena, row, 0), (long)json_size_in(row, 1), text_at(arena, row, 2),
                         type ? *type : (Type){0}};
        LIST_PUSH(arena, &evidence->sightings, seen);
    }
    json_array_foreach(json_object_get(reply, "mismatches"), i, row) {
        Mismatch mismatch = {str_from(text_at(arena, row, 0)), str_from(text_at(arena, row, 1))};
        LIST_PUSH(arena, &evidence->mismatches, mismatch);
    }
    evidence->thrown = evidence->thrown ? evidence->thrown : message_text(arena, reply, "thrown", NULL);
    json_array_foreach(json_object_get(reply, "expected_exceptions"), i, row) {
        LIST_PUSH(arena, &evidence->expected_exceptions,
                  text_at(arena, json_object_get(reply, "expected_exceptions"), i));
    }
    json_array_foreach(evidence->diagnostics.count ? NULL : json_object_get(reply, "diagnostics"), i, row) {
        Diagnostic said = {message_text(arena, row, "file", ""), message_text(arena, row, "message", ""),
                           (long)json_integer_value(json_object_get(row, "line")),
                           (long)json_integer_value(json_object_get(row, "column"))};
        LIST_PUSH(arena, &evidence->diagnostics, said);
    }
}

bool reply_read_evidence(Arena *arena, const json_t *reply, Survey *survey, Indexes *places, Error *err) {
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach(json_object_get(reply, "places"), i, row) {
        LIST_PUSH(arena, places, survey_place(arena, survey, text_at(arena, row, 0), (long)json_size_in(row, 1)));
    }
    read_observations(arena, reply, &survey->evidence);
    survey->is_broken = json_is_true(json_object_get(reply, "is_broken")) || survey->evidence.diagnostics.count;
    return survey->evidence.frames.count || message_read_failure(arena, reply, &survey->evidence, err);
}

static Test read_test(Arena *arena, const json_t *fields, const Indexes *places, const char *whole) {
    Test test = {
        .name = message_text(arena, fields, "name", whole),
        .detail = message_text(arena, fields, "detail", NULL),
        .call = message_frame(arena, json_object_get(fields, "call")),
        .stop = message_frame(arena, json_object_get(fields, "stop")),
        .result = read_result(json_object_get(fields, "status"), json_object_get(fields, "closeness")),
        .ms = up_to(INT32_MAX, json_object_get(fields, "ms")),
        .is_flaky = json_is_true(json_object_get(fields, "is_flaky")),
    };
    const json_t *covered = json_object_get(fields, "covered");
    for (size_t i = 0; i < json_string_length(covered) && i < places->count; i++)
        if (json_string_value(covered)[i] == '1')
            LIST_PUSH(arena, &test.covered, places->items[i]);
    return test;
}

bool reply_read_survey(Arena *arena, const json_t *reply, const char *whole, Survey *out, Error *err) {
    Indexes places = {0};
    if (!reply_read_evidence(arena, reply, out, &places, err))
        return false;
    size_t i = 0;
    const json_t *fields = NULL;
    json_array_foreach(json_object_get(reply, "tests"), i, fields) {
        LIST_PUSH(arena, &out->tests, read_test(arena, fields, &places, whole));
    }
    out->trouble = message_text(arena, reply, "trouble", NULL);
    out->remedy = message_text(arena, reply, "remedy", NULL);
    json_array_foreach(json_object_get(reply, "notes"), i, fields) {
        LIST_PUSH(arena, &out->notes, text_at(arena, json_object_get(reply, "notes"), i));
    }
    return true;
}

Probes reply_read_probes(Arena *arena, const json_t *reply, size_t variants) {
    const json_t *inputs = json_object_get(reply, "inputs");
    Probes probes = {0};
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        Probe probe = {text_at(arena, inputs, i), ARENA_NEW(arena, const char *, variants),
                       ARENA_NEW(arena, bool, variants)};
        for (size_t variant = 0; variant < variants; variant++) {
            const json_t *answer = json_array_get(json_array_get(json_object_get(reply, "answers"), variant), i);
            probe.outcomes[variant] = answer ? text_at(arena, answer, 0) : "no answer";
            probe.is_mishap[variant] = !answer || json_is_true(json_array_get(answer, 1));
        }
        /* A generated input may be one that the code was never meant to take, unless it shows the very fault. */
        bool shows_fault = json_is_true(json_array_get(json_object_get(reply, "relapses"), i));
        bool is_forgiven = probe.is_mishap[UNPATCHED] && !(shows_fault && memchr(probe.is_mishap, false, variants));
        for (size_t variant = 1; is_forgiven && variant < variants; variant++)
            probe.is_mishap[variant] = false;
        LIST_PUSH(arena, &probes, probe);
    }
    return probes;
}

void reply_read_results(const json_t *results, const Job *job) {
    for (size_t i = 0; i < json_array_size(results) && i < job->tests.count; i++) {
        const json_t *result = json_array_get(results, i);
        job->results[i] = read_result(json_array_get(result, 0), json_array_get(result, 1));
    }
}

void reply_read_loadings(Arena *arena, const json_t *reply, Loading *out, size_t count) {
    for (size_t i = 0; reply && i < count; i++) {
        const json_t *error = json_array_get(json_array_get(json_object_get(reply, "errors"), i), 0);
        out[i].is_loaded = !error;
        out[i].error = (Place){message_text(arena, error, "file", NULL), json_count_at(error, "line")};
    }
}

bool reply_read_feeding(Arena *arena, const json_t *reply, const Feeding *feeding, Fed *out, Error *err) {
    *out = (Fed){.status = reply_status(json_object_get(reply, "status")),
                 .detail = message_text(arena, reply, "detail", NULL),
                 .output = message_bytes(arena, json_object_get(reply, "output"))};
    return reply && (!feeding->survey || reply_read_evidence(arena, reply, feeding->survey, &out->covered, err));
}
