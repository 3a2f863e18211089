#include "report/html.h"

#include "report/entry.h"

#include <string.h>

typedef struct {
    Buf *out;
    const json_t *entry;
    long level;
} Sheet;

static void begin_section(const Sheet *sheet, const char *kind, const char *heading) {
    html_add(sheet->out, "<section class=\"%s\"><h%ld>%s</h%ld>\n", kind, sheet->level, heading, sheet->level);
}

/* The list under `key`, with its section begun; NULL if it is empty. */
static const json_t *begin_list(const Sheet *sheet, const char *key, const char *heading) {
    const json_t *list = json_object_get(sheet->entry, key);
    if (json_array_size(list) == 0)
        return NULL;
    begin_section(sheet, key, heading);
    return list;
}

static void add_fact(Buf *out, const char *label, const char *text) {
    if (text && text[0])
        html_add(out, "<dt>%s</dt><dd>%s</dd>\n", label, text);
}

static const char *class_of_diff_line(Str line, bool is_in_hunk) {
    if (!is_in_hunk || str_starts(line, "@@"))
        return "aside";
    if (str_starts(line, "+"))
        return "added";
    return str_starts(line, "-") ? "removed" : "kept";
}

static void add_patch(const Sheet *sheet) {
    Buf *out = sheet->out;
    const json_t *repair = json_object_get(sheet->entry, "repair");
    if (!json_is_object(repair))
        return;
    begin_section(sheet, "patch", "The patch");
    html_add(out, "<p>%s</p>\n<div class=\"code\">", json_words_at(repair, "summary"));
    bool is_in_hunk = false;
    for (Str rest = str_from(json_words_at(repair, "diff")); rest.len;) {
        Str line = str_cut(&rest, '\n');
        bool is_file = str_starts(line, "diff ") || (str_starts(line, "--- ") && str_starts(rest, "+++ "));
        is_in_hunk = !is_file && (is_in_hunk || str_starts(line, "@@"));
        html_add(out, "<div class=\"%s\">%s</div>", class_of_diff_line(line, is_in_hunk),
                 str_copy(out->arena, line).data);
    }
    html_add(out, "</div></section>\n");
}

static void add_evidence(const Sheet *sheet) {
    Buf *out = sheet->out;
    const json_t *entry = sheet->entry;
    Buf facts = {.arena = out->arena};
    add_fact(&facts, "error", json_text_at(entry, "error"));
    add_fact(&facts, "the same as", json_text_at(entry, "same_as"));
    add_fact(&facts, "commit", json_text_at(entry, "commit"));
    add_fact(&facts, "limits met", entry_list(out->arena, entry, "limits"));
    add_fact(&facts, "mistake", json_text_at(entry, "mistake"));
    add_fact(&facts, "confidence", json_text_at(json_object_get(entry, "repair"), "confidence"));
    const json_t *rows = json_object_get(entry, "evidence");
    for (size_t i = 0; i < json_array_size(rows); i++)
        add_fact(&facts, json_words_at(json_array_get(rows, i), "label"),
                 json_text_at(json_array_get(rows, i), "text"));
    add_fact(&facts, "notes", entry_list(out->arena, entry, "notes"));
    if (facts.len == 0)
        return;
    begin_section(sheet, "evidence", "Evidence");
    buf_format(out, "<dl>%s</dl></section>\n", buf_str(&facts).data);
}

static void add_failures(const Sheet *sheet) {
    const json_t *tests = begin_list(sheet, "failing", "Failing tests");
    if (!tests)
        return;
    html_add(sheet->out, "<ul>");
    for (size_t i = 0; i < json_array_size(tests); i++) {
        const json_t *test = json_array_get(tests, i);
        html_add(sheet->out, "<li><code>%s</code> %s <span class=\"aside\">%s</span></li>\n",
                 json_words_at(test, "name"), json_words_at(test, "status"), json_words_at(test, "detail"));
    }
    html_add(sheet->out, "</ul></section>\n");
}

static double score_of(const json_t *line) {
    return json_number_value(json_object_get(line, "score"));
}

static void add_source(Buf *out, const json_t *file) {
    const json_t *lines = json_object_get(file, "lines");
    html_add(out, "<p class=\"file\">%s</p><div class=\"code\">", json_words_at(file, "file"));
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        long number = json_count_at(line, "line");
        if (i && number - 1 != json_count_at(json_array_get(lines, i - 1), "line"))
            html_add(out, "<div class=\"aside\"><i></i>&#8942;</div>");
        if (score_of(line) > 0)
            buf_format(out, "<div style=\"--heat:%.2f\"><i>%ld</i><b>%.2f</b>", score_of(line), number, score_of(line));
        else
            html_add(out, "<div><i>%ld</i><b></b>", number);
        html_add(out, "%s</div>", json_words_at(line, "code"));
    }
    html_add(out, "</div>\n");
}

static void add_listing(const Sheet *sheet) {
    const json_t *files = begin_list(sheet, "listing", "The source, shaded by suspicion");
    if (!files)
        return;
    for (size_t i = 0; i < json_array_size(files); i++)
        add_source(sheet->out, json_array_get(files, i));
    html_add(sheet->out, "</section>\n");
}

static void add_step(Buf *out, const json_t *step) {
    html_add(out, "<div><i>%ld</i>%s", json_count_at(step, "line"), json_words_at(step, "code"));
    json_t *changes = json_object_get(step, "changes");
    for (void *change = json_object_iter(changes); change; change = json_object_iter_next(changes, change))
        html_add(out, "<ins>%s = %s</ins>", json_object_iter_key(change),
                 json_words_at(changes, json_object_iter_key(change)));
    html_add(out, "</div>");
}

static void add_trace(Buf *out, const json_t *frame) {
    const json_t *steps = json_object_get(frame, "trace");
    if (json_array_size(steps) == 0)
        return;
    html_add(out, "<div class=\"code trace\">");
    for (size_t i = 0; i < json_array_size(steps); i++)
        add_step(out, json_array_get(steps, i));
    if (json_is_true(json_object_get(frame, "trace_is_cut")))
        html_add(out, "<div class=\"aside\"><i></i>and more lines</div>");
    html_add(out, "</div>\n");
}

static void add_frame(Buf *out, const json_t *frame) {
    html_add(out, "<p class=\"file\">%s <span class=\"aside\">%s:%ld &#160; %s</span></p><dl>",
             json_words_at(frame, "function"), json_words_at(frame, "file"), json_count_at(frame, "line"),
             json_words_at(frame, "title"));
    json_t *values = json_object_get(frame, "values");
    for (void *value = json_object_iter(values); value; value = json_object_iter_next(values, value))
        add_fact(out, json_object_iter_key(value), json_string_value(json_object_iter_value(value)));
    html_add(out, "</dl>\n");
    add_trace(out, frame);
}

static void add_frames(const Sheet *sheet) {
    const json_t *frames = begin_list(sheet, "frames", "Frames");
    if (!frames)
        return;
    for (size_t i = 0; i < json_array_size(frames); i++)
        add_frame(sheet->out, json_array_get(frames, i));
    html_add(sheet->out, "</section>\n");
}

static void add_timeline(const Sheet *sheet) {
    const json_t *stages = begin_list(sheet, "timeline", "Timeline");
    if (!stages)
        return;
    double whole = 0;
    for (size_t i = 0; i < json_array_size(stages); i++)
        whole += (double)json_count_at(json_array_get(stages, i), "ms");
    double before = 0;
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        long ms = json_count_at(stage, "ms");
        html_add(sheet->out, "<div class=\"row\"><span>%s</span><span class=\"track\">", json_words_at(stage, "stage"));
        html_add_bar(sheet->out, "before", before, whole);
        html_add_bar(sheet->out, "stage", (double)ms, whole);
        html_add(sheet->out, "</span><span class=\"number\">%ld ms</span></div>\n", ms);
        before += (double)ms;
    }
    html_add(sheet->out, "</section>\n");
}

void html_add_entry(Buf *out, const json_t *entry, long level) {
    static void (*const sections[])(const Sheet *) = {add_patch,   add_evidence, add_failures,
                                                      add_listing, add_frames,   add_timeline};
    for (size_t i = 0; i < COUNT(sections); i++)
        sections[i](&(Sheet){out, entry, level});
}
