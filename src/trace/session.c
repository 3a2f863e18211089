#include "trace/session.h"

#include "base/file.h"
#include "base/near.h"
#include "base/text.h"
#include "harness/lane.h"

/* Python takes a carriage return by itself for the end of a line too. */
static Str with_line_feeds(Arena *arena, Str text) {
    text = str_replace_all(arena, text, str_from("\r\n"), str_from("\n"));
    return str_replace_all(arena, text, str_from("\r"), str_from("\n"));
}

/* They are read now, so that a later edit does not put other text beside the old line numbers. */
static void keep_sources(Traced *traced) {
    Map seen = {0};
    for (size_t i = 0; i < traced->frames.routines.count; i++) {
        const Routine *routine = traced->frames.routines.items[i];
        void **is_seen = routine->calls ? map_slot(traced->arena, &seen, str_from(routine->path)) : NULL;
        Str text;
        Error ignored;
        if (!is_seen || *is_seen)
            continue;
        *is_seen = traced;
        if (file_read(traced->arena, routine->path, &text, &ignored))
            LIST_PUSH(traced->arena, &traced->project.patched,
                      (SourceText){routine->path, with_line_feeds(traced->arena, text)});
    }
}

/* Of the calls that no traced code made: the first that raised or hung, as a failing test or a crashing script does; or
 * else the last module, which is the script. */
static uint32_t first_to_look_at(const Frames *frames) {
    uint32_t chosen = 1;
    for (uint32_t frame = 0; (frame = frame_next_callee(frames, 0, frame));) {
        const Run *last = frame_last_run(frames, frame);
        CodeKind kind = frames->recording->codes[frames->runs[frame].code].kind;
        bool is_generator = kind == CODE_GENERATOR || kind == CODE_ASYNC_GENERATOR;
        if (!is_generator && (last->end == RUN_RAISED || (last->end == RUN_UNFINISHED && last->thread == 1)))
            return frame;
        if (str_is(str_from(frame_routine(frames, frame)->name), "<module>"))
            chosen = frame;
    }
    return chosen;
}

bool trace_open(Arena *arena, const CapturePlan *plan, TraceSession *out, Error *err) {
    *out = (TraceSession){.traced = {.arena = arena, .project = {.root = plan->project->root}, .caller = -1}};
    Traced *traced = &out->traced;
    out->command = text_valid(arena, str_from(command_text(arena, plan->command)));
    if (!capture_run(arena, plan, &traced->capture, err))
        return false;
    traced->frames = frames_index(arena, traced->capture.recording, plan->project->root);
    if (!traced->frames.call_count)
        return error_set(err, "the program has damaged its recording");
    traced->shelf = (Shelf){.arena = arena, .project = &traced->project, .grammar = plan->language->grammar};
    keep_sources(traced);
    out->current = first_to_look_at(&traced->frames);
    return true;
}

void trace_close(TraceSession *session) {
    capture_close(&session->traced.capture);
}

const TraceCommand *trace_find_command(Arena *arena, Str name, Error *err) {
    Strings known = {0};
    Buf listed = {.arena = arena};
    for (const TraceCommand *command = trace_commands; command->name; command++) {
        if (str_is(name, command->name))
            return command;
        LIST_PUSH(arena, &known, command->name);
        buf_format(&listed, "%s%s", listed.len ? ", " : "", command->name);
    }
    const char *near = near_name(str_copy(arena, name).data, &known);
    error_record(err, 0, "the debugger has no command '%.*s'", STR_ARGS(name));
    if (near)
        error_advise(err, "did you mean '%s'?", near);
    else
        error_advise(err, "its commands are %s", buf_str(&listed).data);
    return NULL;
}

json_t *trace_refusal(const Error *err) {
    Arena scratch = {0};
    json_t *refusal = json_pack("{ss ss*}", "error", text_valid(&scratch, str_from(err->text)), "hint",
                                err->hint[0] ? text_valid(&scratch, str_from(err->hint)) : NULL);
    arena_release(&scratch);
    return refusal;
}

json_t *trace_answer(TraceSession *session, Str line, size_t most_bytes) {
    Arena scratch = {0};
    Error err = {0};
    line = str_trim(line);
    const TraceCommand *command = trace_find_command(&scratch, str_cut(&line, ' '), &err);
    json_t *answer = json_pack("{sb s[]}", "found", true, "notes");
    Inquiry inquiry = {&scratch, &session->traced, &session->traced.frames, answer, most_bytes};
    if (!command || !command->answer(session, &inquiry, str_trim(line), &err)) {
        json_decref(answer);
        answer = trace_refusal(&err);
    }
    arena_release(&scratch);
    return answer;
}
