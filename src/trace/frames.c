#include "trace/frames.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

static int least_first(const void *left, const void *right) {
    return ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

void frame_list_sort(FrameList *list) {
    LIST_SORT(list, least_first);
}

static const char *name_at(Arena *arena, const Recording *recording, uint32_t offset) {
    if (offset >= RECORDING_NAME_BYTES)
        return "?";
    const char *name = recording->names + offset;
    return str_copy(arena, (Str){name, strnlen(name, RECORDING_NAME_BYTES - offset)}).data;
}

/* An installed package is named from its own top. */
static const char *shown_file(Arena *arena, const char *path, const char *root) {
    const char *installed = strstr(path, "-packages/");
    if (installed)
        return installed + strlen("-packages/");
    return path_within(path, root) ? path_relative(arena, path, root) : path;
}

static Routine *new_routine(Arena *arena, const char *path, const char *name, const char *root) {
    Routine *routine = ARENA_NEW(arena, Routine, 1);
    routine->path = path;
    routine->file = text_valid(arena, str_from(shown_file(arena, path, root)));
    routine->name = text_valid(arena, str_from(name));
    Str module = str_from(routine->file);
    module.len -= str_ends(module, ".py") ? strlen(".py") : 0;
    module.len -= str_ends(module, "/__init__") ? strlen("/__init__") : 0;
    module = str_replace_all(arena, module, str_from("/"), str_from("."));
    routine->dotted = str_format(arena, "%.*s.%s", STR_ARGS(module), routine->name);
    return routine;
}

/* Codes of one name in one file, such as a property's getter and setter, are one routine. */
static void index_routines(Arena *arena, Frames *frames, const char *root) {
    const Recording *recording = frames->recording;
    Map by_name = {0};
    frames->code_count = MIN(recording->code_count, RECORDING_MOST_CODES - 1);
    frames->routine_of_code = ARENA_NEW(arena, Routine *, frames->code_count + 1);
    for (uint32_t i = 1; i <= frames->code_count; i++) {
        const char *path = name_at(arena, recording, recording->codes[i].path);
        const char *name = name_at(arena, recording, recording->codes[i].name);
        Routine **known = (Routine **)map_slot(arena, &by_name, str_from(str_format(arena, "%s:%s", path, name)));
        if (!*known) {
            *known = new_routine(arena, path, name, root);
            LIST_PUSH(arena, &frames->routines, *known);
        }
        frames->routine_of_code[i] = *known;
    }
}

static bool is_sound(const Frames *frames, uint32_t position) {
    const Run *run = &frames->runs[position];
    bool is_linked = run->is_resumption ? run->link && run->link < position && !frames->runs[run->link].is_resumption
                                        : run->link >= position && run->link < frames->recording->most_runs;
    return run->code && run->code <= frames->code_count && run->within < position && is_linked;
}

Frames frames_index(Arena *arena, const Recording *recording, const char *root) {
    Frames frames = {.recording = recording, .runs = recording->runs, .end = 1};
    uint32_t claimed = MIN(recording->time, recording->most_runs);
    index_routines(arena, &frames, root);
    frames.numbers = ARENA_NEW(arena, uint32_t, claimed);
    for (; frames.end < claimed && is_sound(&frames, frames.end); frames.end++) {
        const Run *run = &frames.runs[frames.end];
        frames.thread_count = MAX(frames.thread_count, run->thread);
        if (!run->is_resumption) {
            frames.numbers[frames.end] = ++frames.routine_of_code[run->code]->calls;
            frames.call_count++;
        }
    }
    return frames;
}

const Routine *frame_routine(const Frames *frames, uint32_t frame) {
    return frames->routine_of_code[frames->runs[frame].code];
}

const char *frame_name(Arena *arena, const Frames *frames, uint32_t frame) {
    const Routine *routine = frame_routine(frames, frame);
    return str_format(arena, "%s:%s#%u", routine->file, routine->name, frames->numbers[frame]);
}

uint32_t frame_of_run(const Frames *frames, uint32_t run) {
    return frames->runs[run].is_resumption ? frames->runs[run].link : run;
}

uint32_t frame_caller(const Frames *frames, uint32_t frame) {
    return frame_of_run(frames, frames->runs[frame].within);
}

const Run *frame_last_run(const Frames *frames, uint32_t frame) {
    return &frames->runs[frames->runs[frame].link];
}

uint32_t frame_end_time(const Frames *frames, uint32_t frame) {
    const Run *last = frame_last_run(frames, frame);
    return frame && last->end != RUN_UNFINISHED ? MIN(last->ended_at, frames->end) : frames->end;
}

uint32_t frame_next_inner(const Frames *frames, uint32_t frame, uint32_t from, uint32_t until) {
    for (uint32_t run = from; run < MIN(until, frames->end); run++)
        if (frame_of_run(frames, frames->runs[run].within) == frame)
            return run;
    return 0;
}

uint32_t frame_next_callee(const Frames *frames, uint32_t frame, uint32_t after) {
    uint32_t until = frame_end_time(frames, frame);
    uint32_t run = MAX(frame, after);
    do
        run = frame_next_inner(frames, frame, run + 1, until);
    while (run && frames->runs[run].is_resumption);
    return run;
}

bool frame_is_import(const Frames *frames, uint32_t frame) {
    return frames->runs[frame].within && strcmp(frame_routine(frames, frame)->name, "<module>") == 0;
}
