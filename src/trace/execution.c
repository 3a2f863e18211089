#include "trace/execution.h"

#include "base/text.h"
#include "trace/changes.h"
#include "trace/replay.h"
#include "trace/story.h"

#include <stdio.h>

static Replayed replay_with(const Inquiry *inquiry, const Supposition *supposition, uint32_t visit) {
    Order *order = replay_order(inquiry, ORDER_EXECUTE);
    order->frame = supposition->frame;
    order->visit = visit;
    if (supposition->line) {
        FrameOutline outline = story_outline(inquiry, supposition->frame);
        const Statement *statement = outline_at(&outline, supposition->line);
        order->first_line = (uint32_t)statement->first_line;
        order->last_line = (uint32_t)statement->last_line;
    }
    snprintf(order->text, sizeof order->text, "%.*s", STR_ARGS(supposition->statement));
    return replay_run(inquiry, supposition->frame, frame_end_time(inquiry->frames, supposition->frame), 0);
}

static long count_from_the_first(const Inquiry *inquiry, const Supposition *supposition) {
    if (supposition->visit > 0)
        return supposition->visit;
    Replayed counted = replay_with(inquiry, supposition, 0);
    json_decref(counted.peeks);
    return MAX(0, (long)counted.desk->answer.visits + 1 + supposition->visit);
}

static bool explain_miss(const Inquiry *inquiry, const Supposition *supposition, const Replayed *replayed, Error *err) {
    const char *name = frame_name(inquiry->arena, inquiry->frames, supposition->frame);
    const char *note = json_string_value(json_array_get(json_object_get(inquiry->answer, "notes"), 0));
    uint32_t visits = replayed->desk->answer.visits;
    if (!replayed->is_done) {
        error_record(err, 0, "the replay did not get that far in %s. %s", name, note ? note : "");
        return !supposition->line && error_hint(err, "name a line that it ran, as in: execute at 12 total");
    }
    if (!visits)
        return error_set(err, "%s did not run line %ld", name, supposition->line);
    return error_set(err, "%s came to line %ld only %u time%s", name, supposition->line, visits,
                     visits == 1 ? "" : "s");
}

static void copy_text(json_t *to, const json_t *from, const char *key) {
    if (json_string_length(json_object_get(from, key)))
        json_object_set(to, key, json_object_get(from, key));
}

static json_t *describe_sequel(const json_t *peek) {
    json_t *sequel = json_object();
    json_int_t kind = json_integer_value(json_object_get(peek, "kind"));
    json_t *subject = json_object_get(peek, "subject");
    if (kind != STEP_YIELD)
        inquiry_set_end(sequel, kind == STEP_RETURN ? RUN_RETURNED : RUN_RAISED, subject);
    else
        inquiry_set_end(sequel, RUN_YIELDED, NULL);
    if (kind == STEP_YIELD && subject)
        json_object_set(sequel, "yield", subject);
    copy_text(sequel, peek, "printed");
    return sequel;
}

static json_t *describe(const Inquiry *inquiry, const Supposition *supposition, long visit, const Replayed *replayed) {
    const json_t *after = json_array_get(replayed->peeks, 1);
    const json_t *sequel = json_array_get(replayed->peeks, 2);
    json_t *execution =
        json_pack("{so ss ss}", "frame", inquiry_frame_name(inquiry, supposition->frame), "statement",
                  text_valid(inquiry->arena, supposition->statement), "replay", fidelity_names[replayed->fidelity]);
    if (supposition->line) {
        json_object_set_new(execution, "line", json_integer(supposition->line));
        json_object_set_new(execution, "visit", json_integer(visit));
    }
    copy_text(execution, after, "printed");
    copy_text(execution, after, "value");
    copy_text(execution, after, "error");
    json_object_set_new(execution, "changes",
                        changes_between(inquiry->arena, json_array_get(replayed->peeks, 0), after));
    if (sequel)
        json_object_set_new(execution, "then", describe_sequel(sequel));
    bool was_slow = replayed->desk->answer.was_slow;
    if (!after)
        json_object_set_new(execution, "error",
                            json_string(was_slow ? "it did not end in time" : "it ended its process"));
    else if (!sequel && json_is_true(json_object_get(after, "goes_on")))
        inquiry_note(inquiry, "The call then %s.", was_slow ? "does not end in time" : "ends its process");
    return execution;
}

bool execution_run(const Inquiry *inquiry, const Supposition *supposition, json_t **out, Error *err) {
    if (supposition->statement.len >= ORDER_TEXT_BYTES)
        return error_set(err, "the statement is too long");
    long visit = supposition->line ? count_from_the_first(inquiry, supposition) : 0;
    Replayed replayed = replay_with(inquiry, supposition, (uint32_t)MIN(visit, UINT32_MAX));
    bool has_arrived = replayed.desk->answer.has_executed;
    if (has_arrived)
        *out = describe(inquiry, supposition, visit, &replayed);
    else
        explain_miss(inquiry, supposition, &replayed, err);
    json_decref(replayed.peeks);
    return has_arrived;
}
