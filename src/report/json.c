#include "report/json.h"

#include "base/text.h"
#include "report/transcript.h"
#include "source/diff.h"

#include <time.h>

static void set_text(Arena *arena, json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_text(arena, text));
}

static json_t *utc_time(int64_t wall_ms) {
    char text[32] = "";
    time_t seconds = wall_ms / 1000;
    struct tm parts;
    if (gmtime_r(&seconds, &parts))
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return json_string(text);
}

static json_t *crash_json(Arena *arena, const CrashSummary *crash) {
    json_t *object = json_object();
    set_text(arena, object, "type", crash->type);
    set_text(arena, object, "message", crash->message);
    set_text(arena, object, "file", crash->file);
    json_object_set_new(object, "line", crash->file ? json_integer(crash->line) : json_null());
    set_text(arena, object, "function", crash->function);
    set_text(arena, object, "interpreter", crash->interpreter);
    json_object_set_new(object, "pid", json_integer(crash->pid));
    return object;
}

static json_t *counterexample_json(Arena *arena, const Counterexample *example) {
    if (!example)
        return json_null();
    json_t *object = json_object();
    set_text(arena, object, "input", example->input);
    set_text(arena, object, "old", example->old);
    set_text(arena, object, "new", example->new);
    return object;
}

static json_t *evidence_json(Arena *arena, const Verdict *verdict) {
    json_t *object = json_object();
    set_text(arena, object, "replay", check_names[verdict->outcome]);
    set_text(arena, object, "detail", verdict->detail);
    set_text(arena, object, "result", verdict->result);
    json_object_set_new(object, "exact", json_boolean(verdict->exact));
    set_text(arena, object, "resume", verdict->resume);
    set_text(arena, object, "rehearsal", check_names[verdict->rehearsal]);
    json_object_set_new(object, "compared", json_integer(verdict->compared));
    json_object_set_new(object, "reached", json_integer(verdict->reached));
    json_object_set_new(object, "branches", json_integer(verdict->branches));
    json_object_set_new(object, "counterexample", counterexample_json(arena, verdict->counterexample));
    return object;
}

json_t *report_json_patch(Arena *arena, const Record *record) {
    if (!record_has_patch(record))
        return json_null();
    json_t *object = json_object();
    set_text(arena, object, "generator", record->generator);
    set_text(arena, object, "summary", record->summary);
    set_text(arena, object, "confidence", record->vouched ? NULL : level_names[record->level]);
    set_text(arena, object, "alarm", record->alarm);
    json_object_set_new(object, "chosen", json_boolean(record->chosen));
    json_object_set_new(object, "evidence", evidence_json(arena, &record->verdict));
    if (record->patch.count)
        set_text(arena, object, "diff", text_valid(arena, diff_write(arena, &record->patch, DIFF_USUAL_CONTEXT)));
    return object;
}

static json_t *report_json_record(Arena *arena, const Record *record) {
    json_t *object = json_object();
    json_object_set_new(object, "id", json_integer(record->id));
    set_text(arena, object, "outcome", outcome_names[record->outcome]);
    json_object_set_new(object, "applied", json_boolean(record->applied));
    json_object_set_new(object, "withdrawn", json_boolean(record->withdrawn));
    json_object_set_new(object, "seen", utc_time(record->seen_ms));
    json_object_set_new(object, "times", json_integer(record->times));
    json_object_set_new(object, "crash", crash_json(arena, &record->crash));
    set_text(arena, object, "reason", record->reason);
    json_object_set_new(object, "patch", report_json_patch(arena, record));
    return object;
}

static json_t *frame_json(Arena *arena, const ShownFrame *frame) {
    json_t *values = json_object();
    for (size_t i = 0; i < frame->values.count; i++)
        set_text(arena, values, text_valid(arena, str_from(frame->values.items[i].name)), frame->values.items[i].value);
    json_t *object = json_object();
    set_text(arena, object, "file", frame->file);
    json_object_set_new(object, "line", json_integer(frame->line));
    set_text(arena, object, "function", frame->function);
    set_text(arena, object, "code", frame->code);
    json_object_set_new(object, "values", values);
    return object;
}

static json_t *calls_json(Arena *arena, const Calls *calls) {
    if (!calls->is_counted)
        return json_null();
    return json_pack("{s:I, s:b, s:o, s:o}", "count", (json_int_t)calls->count, "partial", calls->is_partial, "lines",
                     json_texts(arena, &calls->lines), "samples", json_texts(arena, &calls->samples));
}

json_t *report_json_details(Arena *arena, const Record *record, const Details *details) {
    json_t *frames = json_array();
    for (size_t i = 0; i < record->frames.count; i++)
        json_array_append_new(frames, frame_json(arena, &record->frames.items[i]));
    json_t *choices = json_array();
    for (size_t i = 0; i < details->choices.count; i++)
        json_array_append_new(choices, report_json_patch(arena, &details->choices.items[i]));
    json_t *object = report_json_record(arena, record);
    json_object_set_new(object, "remembered", json_boolean(record->remembered && !record->applied));
    json_object_set_new(object, "frames", frames);
    json_object_set_new(object, "choices", choices);
    json_object_set_new(object, "model", report_json_model_use(arena, &record->transcript));
    json_object_set_new(object, "transcript", report_json_transcript(arena, &record->transcript));
    json_object_set_new(object, "later_calls", calls_json(arena, &details->calls));
    return object;
}

json_t *report_json_log(Arena *arena, const Records *records) {
    json_t *list = json_array();
    for (size_t i = 0; i < records->count; i++)
        json_array_append_new(list, report_json_record(arena, &records->items[i]));
    return json_pack("{s:o}", "records", list);
}

json_t *report_json_applied(Arena *arena, int64_t id, const Applied *applied) {
    json_t *files = json_texts(arena, &applied->files);
    json_t *others = json_array();
    for (size_t i = 0; i < applied->others.count; i++)
        json_array_append_new(others, json_integer(applied->others.items[i]));
    return json_pack("{s:I, s:o, s:o}", "id", (json_int_t)id, "files", files, "with", others);
}

void report_json_write(FILE *stream, json_t *value) {
    json_dumpf(value, stream, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    fputc('\n', stream);
    json_decref(value);
}

void report_json_print(json_t *value) {
    report_json_write(stdout, value);
}
