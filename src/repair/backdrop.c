#include "repair/backdrop.h"

#include "base/clock.h"
#include "base/json.h"
#include "base/text.h"
#include "source/lines.h"

#include <math.h>
#include <string.h>

enum { MOST_STAGES = 40, MOST_FRAMES = 8, MOST_SHADES = 200, MOST_FILES = 5, MOST_LINE_BYTES = 300 };
/* A short file is shown whole. Of a longer one, some lines around the first few shades are. */
enum { SHORT_FILE_LINES = 80, CENTRES = 12, LINES_AROUND = 4 };

void backdrop_begin_stage(Arena *arena, Backdrop *backdrop, const char *name) {
    size_t count = backdrop->stages.count;
    if (count < MOST_STAGES && (count == 0 || strcmp(backdrop->stages.items[count - 1].name, name) != 0))
        LIST_PUSH(arena, &backdrop->stages, (Stage){name, clock_now_ms()});
}

static void add_frame(Arena *arena, Backdrop *backdrop, const char *title, const Frame *frame) {
    if (frame->file && backdrop->frames.count < MOST_FRAMES)
        LIST_PUSH(arena, &backdrop->frames, (TitledFrame){title, frame});
}

void backdrop_set_findings(Backdrop *backdrop, Shelf *shelf, const Evidence *evidence, const Suspects *suspects) {
    Arena *arena = shelf->arena;
    *backdrop = (Backdrop){.rerun = backdrop->rerun, .stages = backdrop->stages};
    for (size_t i = 0; i < MIN(suspects->count, MOST_SHADES); i++) {
        const Suspect *suspect = &suspects->items[i];
        const SourceFile *source = suspect->score > 0 ? shelf_get(shelf, suspect->file) : NULL;
        if (!source)
            continue;
        long line = suspect->line ? suspect->line : source_line_at(source, suspect->span.start);
        LIST_PUSH(arena, &backdrop->shades, (Shade){source, line, suspect->score});
    }
    for (size_t i = 0; i < evidence->failures.count; i++) {
        const FailingTest *failure = &evidence->failures.items[i];
        add_frame(arena, backdrop, str_format(arena, "called by %s", failure->test), &failure->call);
        add_frame(arena, backdrop, str_format(arena, "where %s stops", failure->test), &failure->stop);
    }
    if (backdrop->frames.count == 0)
        for (size_t i = 0; i < evidence->frames.count; i++)
            add_frame(arena, backdrop, NULL, &evidence->frames.items[i]);
}

void backdrop_add_patch(Arena *arena, Backdrop *backdrop, const Patch *patch) {
    Backdrop ahead = {0};
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++) {
        const SourceFile *source = source_parse(arena, NULL, part->file, part->before);
        for (size_t i = 0; i < part->edits.count; i++)
            LIST_PUSH(arena, &ahead.shades,
                      (Shade){source, source_line_at(source, part->edits.items[i].span.start), 0});
    }
    for (size_t i = 0; i < backdrop->shades.count; i++)
        LIST_PUSH(arena, &ahead.shades, backdrop->shades.items[i]);
    backdrop->shades = ahead.shades;
}

static json_t *file_json(Arena *arena, const Backdrop *backdrop, const SourceFile *source) {
    StrList lines = lines_split(arena, text_without_bom(source->text));
    double *scores = ARENA_NEW(arena, double, lines.count + 1);
    bool *is_near = ARENA_NEW(arena, bool, lines.count + 1);
    size_t centres = 0;
    for (const Shade *shade = backdrop->shades.items; shade < backdrop->shades.items + backdrop->shades.count;
         shade++) {
        if (strcmp(shade->source->name, source->name) != 0 || shade->line < 1 || shade->line > (long)lines.count)
            continue;
        scores[shade->line] = MAX(scores[shade->line], shade->score);
        if (centres++ >= CENTRES)
            continue;
        for (long line = MAX(shade->line - LINES_AROUND, 1); line <= MIN(shade->line + LINES_AROUND, (long)lines.count);
             line++)
            is_near[line] = true;
    }
    json_t *shown = json_array();
    for (size_t line = 1; line <= lines.count; line++) {
        Str code = line_without_end(lines.items[line - 1]);
        code.len = MIN(code.len, MOST_LINE_BYTES);
        if (is_near[line] || lines.count <= SHORT_FILE_LINES)
            json_array_append_new(shown, json_pack("{s:I, s:s, s:f}", "line", (json_int_t)line, "code",
                                                   text_valid(arena, code), "score", round(scores[line] * 100) / 100));
    }
    return json_pack("{s:o, s:o}", "file", json_text(arena, source->name), "lines", shown);
}

static json_t *listing_json(Arena *arena, const Backdrop *backdrop) {
    json_t *files = json_array();
    Strings seen = {0};
    for (size_t i = 0; i < backdrop->shades.count && seen.count < MOST_FILES; i++) {
        const SourceFile *source = backdrop->shades.items[i].source;
        if (strings_contain(&seen, source->name))
            continue;
        LIST_PUSH(arena, &seen, source->name);
        json_array_append_new(files, file_json(arena, backdrop, source));
    }
    return files;
}

bool local_is_data(const Local *local) {
    return local->value.kind != VALUE_CALLABLE && !(local->value.type && strcmp(local->value.type, "module") == 0);
}

/* Those that `before` has too, with the same value, are left out. It may be NULL. */
static json_t *values_json(Arena *arena, const Frame *frame, const json_t *before) {
    json_t *values = json_object();
    for (const Local *local = frame->locals.items; local < frame->locals.items + frame->locals.count; local++) {
        const char *name = text_valid(arena, str_from(local->name));
        json_t *value = json_text(arena, local->value.repr);
        if (local_is_data(local) && !json_equal(value, json_object_get(before, name)))
            json_object_set(values, name, value);
        json_decref(value);
    }
    return values;
}

static Str code_at(const Backdrop *backdrop, const char *file, long line) {
    for (size_t i = 0; i < backdrop->shades.count; i++) {
        const SourceFile *source = backdrop->shades.items[i].source;
        Span span = source_line_span(source, line);
        if (strcmp(source->name, file) == 0)
            return str_slice(source->text, span.start, MIN(span.end, span.start + MOST_LINE_BYTES));
    }
    return str_from("");
}

static json_t *trace_json(Arena *arena, const Backdrop *backdrop, const Frame *frame) {
    json_t *steps = json_array();
    for (size_t i = 0; i + 1 < frame->moments.count && frame->moments.items[i].line; i++) {
        const Frame *moment = &frame->moments.items[i];
        json_t *before = values_json(arena, moment, NULL);
        json_array_append_new(steps, json_pack("{s:I, s:s, s:o}", "line", (json_int_t)moment->line, "code",
                                               text_valid(arena, code_at(backdrop, frame->file, moment->line)),
                                               "changes", values_json(arena, moment + 1, before)));
        json_decref(before);
    }
    return steps;
}

static json_t *frame_json(Arena *arena, const Backdrop *backdrop, const TitledFrame *titled) {
    const Frame *frame = titled->frame;
    bool is_cut = frame->moments.count && frame->moments.items[frame->moments.count - 1].line;
    return json_pack("{s:o, s:o, s:I, s:o, s:o, s:o, s:b}", "title", json_text(arena, titled->title), "file",
                     json_text(arena, frame->file), "line", (json_int_t)frame->line, "function",
                     json_text(arena, frame->function), "values", values_json(arena, frame, NULL), "trace",
                     trace_json(arena, backdrop, frame), "trace_is_cut", is_cut);
}

json_t *backdrop_json(Arena *arena, const Backdrop *backdrop) {
    json_t *frames = json_array();
    if (backdrop->rerun.file)
        json_array_append_new(
            frames,
            frame_json(arena, backdrop,
                       &(TitledFrame){"called again in the sandbox, with its arguments as they were at the crash",
                                      &backdrop->rerun}));
    for (size_t i = 0; i < backdrop->frames.count; i++)
        json_array_append_new(frames, frame_json(arena, backdrop, &backdrop->frames.items[i]));
    json_t *timeline = json_array();
    for (size_t i = 0; i < backdrop->stages.count; i++) {
        const Stage *stage = &backdrop->stages.items[i];
        int64_t ended_ms = i + 1 < backdrop->stages.count ? stage[1].began_ms : clock_now_ms();
        json_array_append_new(
            timeline, json_pack("{s:s, s:I}", "stage", stage->name, "ms", (json_int_t)(ended_ms - stage->began_ms)));
    }
    return json_pack("{s:o, s:o, s:o}", "listing", listing_json(arena, backdrop), "frames", frames, "timeline",
                     timeline);
}

const char *backdrop_text(Arena *arena, const Backdrop *backdrop) {
    json_t *object = backdrop_json(arena, backdrop);
    Str line = json_line(arena, object);
    json_decref(object);
    return line.data;
}
