#include "base/json.h"
#include "report/page.h"
#include "report/trace.h"

#include <string.h>

enum { MARGIN = 5, MOST_INDENT = 40, MOST_ARGUMENT_BYTES = 160 };

static const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static const char *counted(Arena *arena, long count, const char *one, const char *many) {
    return str_format(arena, "%ld %s", count, count == 1 ? one : many);
}

static const char *joined(Arena *arena, const json_t *texts) {
    Buf text = {.arena = arena};
    for (size_t i = 0; i < json_array_size(texts); i++)
        buf_format(&text, "%s%s", i ? ", " : "", json_string_value(json_array_get(texts, i)));
    return buf_str(&text).data;
}

static const char *ending(Arena *arena, const json_t *frame) {
    const char *end = text_in(frame, "end");
    if (text_in(frame, "result"))
        return str_format(arena, "returns %s", text_in(frame, "result"));
    if (text_in(frame, "error"))
        return str_format(arena, "raises %s", text_in(frame, "error"));
    if (text_in(frame, "yield"))
        return str_format(arena, "yields %s", text_in(frame, "yield"));
    static const char *const phrases[][2] = {
        {"returned", "returns"}, {"raised", "raises"}, {"closed", "is closed"}, {"suspended", "stays suspended"}};
    for (size_t i = 0; i < COUNT(phrases); i++)
        if (end && strcmp(end, phrases[i][0]) == 0)
            return phrases[i][1];
    return "had not ended";
}

static void add_values(Buf *page, const char *lead, json_t *values) {
    const char *name;
    json_t *value;
    json_object_foreach(values, name, value) {
        page_line(page, "%s%s = %s", lead, name, json_string_value(value));
    }
}

static void add_happenings(Buf *page, const char *lead, const json_t *step) {
    Arena *arena = page->arena;
    const json_t *yields = json_object_get(step, "yields");
    const char *more =
        json_count_at(step, "more_calls") ? str_format(arena, " and %ld more", json_count_at(step, "more_calls")) : "";
    if (json_object_get(step, "calls"))
        page_line(page, "%scalls %s%s", lead, joined(arena, json_object_get(step, "calls")), more);
    if (json_object_get(step, "resumes"))
        page_line(page, "%sresumes %s", lead, joined(arena, json_object_get(step, "resumes")));
    for (size_t i = 0; i < json_array_size(yields); i++) {
        if (i + 1 == json_array_size(yields) && json_count_at(step, "more_yields"))
            page_line(page, "%syields %ld more", lead, json_count_at(step, "more_yields"));
        page_line(page, "%syields %s", lead, json_string_value(json_array_get(yields, i)));
    }
    if (json_count_at(step, "waits"))
        page_line(page, "%sis suspended %s", lead, counted(arena, json_count_at(step, "waits"), "time", "times"));
    if (text_in(step, "raises"))
        page_line(page, "%sraises %s", lead, text_in(step, "raises"));
    add_values(page, lead, json_object_get(step, "changes"));
}

static void add_statement(Buf *page, const json_t *step) {
    const char *remark =
        json_count_at(step, "pass") ? str_format(page->arena, "  # pass %ld", json_count_at(step, "pass")) : "";
    page_line(page, "%*ld  %*s%s%s", MARGIN, json_count_at(step, "line"),
              (int)MIN(json_count_at(step, "indent"), MOST_INDENT), "", text_in(step, "code"),
              json_object_get(step, "leaves") ? "  # leaving" : remark);
}

static void add_step(Buf *page, const json_t *step) {
    Arena *arena = page->arena;
    int indent = MARGIN + 2 + (int)MIN(json_count_at(step, "indent"), MOST_INDENT);
    if (json_count_at(step, "omitted")) {
        page_line(page, "%*s... %s left out", indent, "",
                  counted(arena, json_count_at(step, "omitted"), "statement", "statements"));
    } else if (json_count_at(step, "skipped_passes")) {
        page_line(page, "%*s... %s skipped", indent, "",
                  counted(arena, json_count_at(step, "skipped_passes"), "pass", "passes"));
    } else {
        add_statement(page, step);
        add_happenings(page, str_format(arena, "%*s  | ", indent, ""), step);
    }
}

static const char *replay_warning(const json_t *object) {
    const char *replay = text_in(object, "replay");
    if (replay && strcmp(replay, "diverged") == 0)
        return "  [the replay DIVERGED from the original run]";
    return replay && strcmp(replay, "doubtful") == 0 ? "  [the replay may differ from the original run]" : "";
}

static void add_story(Buf *page, const json_t *frame) {
    Buf heading = {.arena = page->arena};
    const json_t *steps = json_object_get(frame, "steps");
    buf_format(&heading, "%s of %ld", text_in(frame, "id"), json_count_at(frame, "calls_of_function"));
    if (strcmp(text_in(frame, "kind"), "function") != 0)
        buf_format(&heading, ", %s", text_in(frame, "kind"));
    if (text_in(frame, "caller"))
        buf_format(&heading, ", called by %s", text_in(frame, "caller"));
    if (text_in(frame, "thread"))
        buf_format(&heading, ", in the thread %s", text_in(frame, "thread"));
    page_line(page, "%s%s", buf_str(&heading).data, replay_warning(frame));
    add_values(page, "  ", json_object_get(frame, "arguments"));
    for (size_t i = 0; i < json_array_size(steps); i++)
        add_step(page, json_array_get(steps, i));
    add_happenings(page, "  ", frame);
    page_line(page, "  %s", ending(page->arena, frame));
}

static const char *argument_list(Arena *arena, json_t *arguments) {
    Buf text = {.arena = arena};
    const char *name;
    json_t *value;
    json_object_foreach(arguments, name, value) {
        if (text.len > MOST_ARGUMENT_BYTES)
            return str_format(arena, "(%s, ...)", buf_str(&text).data);
        buf_format(&text, "%s%s=%s", text.len ? ", " : "", name, json_string_value(value));
    }
    return text.len ? str_format(arena, "(%s)", buf_str(&text).data) : "";
}

static void add_call(Buf *page, const json_t *call) {
    Arena *arena = page->arena;
    int indent = 2 * (int)MIN(json_count_at(call, "depth"), MOST_INDENT);
    if (json_count_at(call, "omitted")) {
        page_line(page, "%*s... %s", indent, "",
                  counted(arena, json_count_at(call, "omitted"), "more call", "more calls"));
        return;
    }
    Buf line = {.arena = arena};
    buf_format(&line, "%s%s", text_in(call, "id"), argument_list(arena, json_object_get(call, "arguments")));
    if (text_in(call, "thread"))
        buf_format(&line, " in the thread %s", text_in(call, "thread"));
    const char *end = ending(arena, call);
    if (strcmp(end, "returns") != 0 &&
        (strcmp(end, "returns None") != 0 || json_object_size(json_object_get(call, "arguments"))))
        buf_format(&line, " %s", end);
    if (json_count_at(call, "callees"))
        buf_format(&line, "  [makes %s]", counted(arena, json_count_at(call, "callees"), "call", "calls"));
    page_line(page, "%*s%s", indent, "", buf_str(&line).data);
}

static void add_function(Buf *page, const json_t *function) {
    if (json_count_at(function, "omitted"))
        page_line(page, "%9s  and %ld more functions", "...", json_count_at(function, "omitted"));
    else
        page_line(page, "%9ld  %s:%s", json_count_at(function, "calls"), text_in(function, "file"),
                  text_in(function, "function"));
}

static void add_run(Buf *page, const json_t *run) {
    Arena *arena = page->arena;
    const char *output = text_in(run, "output");
    const char *end = str_format(arena, "exited with %ld", json_count_at(run, "status"));
    if (json_is_true(json_object_get(run, "was_stopped")))
        end = "was stopped";
    else if (json_count_at(run, "signal"))
        end = str_format(arena, "was killed by signal %ld", json_count_at(run, "signal"));
    const char *threads =
        json_count_at(run, "threads") > 1 ? str_format(arena, " in %ld threads", json_count_at(run, "threads")) : "";
    page_line(page, "%s %s after %.2fs and %s%s", text_in(run, "command"), end,
              json_number_value(json_object_get(run, "seconds")),
              counted(arena, json_count_at(run, "calls"), "call", "calls"), threads);
    if (json_array_size(json_object_get(run, "unfinished")))
        page_line(page, "It was in %s", joined(arena, json_object_get(run, "unfinished")));
    if (output && output[0]) {
        page_line(page, (size_t)json_count_at(run, "output_bytes") > strlen(output) ? "The end of its output:"
                                                                                    : "Its output:");
        page_block(page, "  | ", str_from(output));
    }
}

static void add_printed(Buf *page, const json_t *object) {
    if (text_in(object, "printed"))
        page_block(page, "  | ", str_from(text_in(object, "printed")));
}

static void add_execution(Buf *page, const json_t *execution) {
    const json_t *sequel = json_object_get(execution, "then");
    const char *place = "at its end";
    if (json_count_at(execution, "line"))
        place = str_format(page->arena, "before visit %ld to line %ld", json_count_at(execution, "visit"),
                           json_count_at(execution, "line"));
    page_line(page, "in %s, %s%s", text_in(execution, "frame"), place, replay_warning(execution));
    add_printed(page, execution);
    if (text_in(execution, "value"))
        page_block(page, "  ", str_from(text_in(execution, "value")));
    if (text_in(execution, "error"))
        page_line(page, "  fails: %s", text_in(execution, "error"));
    add_values(page, "  ", json_object_get(execution, "changes"));
    add_printed(page, sequel);
    if (sequel)
        page_line(page, "  the call then %s", ending(page->arena, sequel));
}

static void add_pairs(Buf *page, const char *lead, json_t *pairs) {
    const char *name;
    json_t *pair;
    json_object_foreach(pairs, name, pair) {
        for (size_t side = 0; side < 2; side++) {
            const char *value = json_string_value(json_array_get(pair, side));
            page_line(page, "%s%c %s%s%s", lead, "-+"[side], name, value ? " = " : " stays as it was",
                      value ? value : "");
        }
    }
}

static void add_parting(Buf *page, const json_t *parting) {
    const json_t *after = json_object_get(parting, "after");
    if (!json_is_object(parting)) {
        page_line(page, "Both run the same statements.");
        return;
    }
    if (json_is_object(after))
        page_line(page, "They part after visit %ld to line %ld: %s", json_count_at(parting, "visit"),
                  json_count_at(after, "line"), text_in(after, "code"));
    for (size_t side = 0; side < 2; side++) {
        const json_t *next = json_array_get(json_object_get(parting, "next"), side);
        if (json_is_object(next))
            page_line(page, "  %c goes to line %ld: %s", "-+"[side], json_count_at(next, "line"),
                      text_in(next, "code"));
        else
            page_line(page, "  %c goes no further", "-+"[side]);
    }
}

static void add_difference(Buf *page, const json_t *difference) {
    const json_t *steps = json_object_get(difference, "steps");
    const json_t *ends = json_object_get(difference, "ends");
    for (size_t side = 0; side < 2; side++)
        page_line(page, "%c %s%s", "-+"[side],
                  json_string_value(json_array_get(json_object_get(difference, "frames"), side)),
                  replay_warning(json_array_get(ends, side)));
    add_pairs(page, "  ", json_object_get(difference, "arguments"));
    for (size_t i = 0; i < json_array_size(steps); i++) {
        add_step(page, json_array_get(steps, i));
        add_pairs(page, "         ", json_object_get(json_array_get(steps, i), "values"));
    }
    add_parting(page, json_object_get(difference, "parting"));
    for (size_t side = 0; side < 2; side++)
        page_line(page, "%c %s", "-+"[side], ending(page->arena, json_array_get(ends, side)));
}

static void add_each(Buf *page, const json_t *list, void (*add)(Buf *page, const json_t *entry)) {
    for (size_t i = 0; i < json_array_size(list); i++)
        add(page, json_array_get(list, i));
}

static void add_breakpoints(Buf *page, const json_t *breakpoints) {
    for (size_t i = 0; i < json_array_size(breakpoints); i++)
        page_line(page, "breakpoint %zu: %s", i + 1, json_string_value(json_array_get(breakpoints, i)));
    if (!json_array_size(breakpoints))
        page_line(page, "There are no breakpoints.");
}

static void add_note(Buf *page, const json_t *note) {
    page_line(page, "%s", json_string_value(note));
}

void report_trace_text(Buf *page, const json_t *answer) {
    static const struct {
        const char *key;
        void (*add)(Buf *page, const json_t *part);
    } parts[] = {{"run", add_run},
                 {"breakpoints", add_breakpoints},
                 {"frame", add_story},
                 {"execution", add_execution},
                 {"difference", add_difference}};
    if (text_in(answer, "error"))
        page_line(page, "darn: %s", text_in(answer, "error"));
    if (text_in(answer, "hint"))
        page_line(page, "  hint: %s", text_in(answer, "hint"));
    if (text_in(answer, "output"))
        page_block(page, "  | ", str_from(text_in(answer, "output")));
    for (size_t i = 0; i < COUNT(parts); i++)
        if (json_object_get(answer, parts[i].key))
            parts[i].add(page, json_object_get(answer, parts[i].key));
    add_each(page, json_object_get(answer, "calls"), add_call);
    add_each(page, json_object_get(answer, "functions"), add_function);
    add_each(page, json_object_get(answer, "notes"), add_note);
    if (text_in(answer, "current"))
        page_line(page, "The current frame is %s.", text_in(answer, "current"));
    if (json_object_get(answer, "stopped"))
        page_line(page, "The session has ended.");
}
