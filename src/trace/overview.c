#include "trace/overview.h"

#include <sys/wait.h>

enum { MOST_NAMED = 8 };

/* The innermost frames that had not ended, one for each thread. */
static json_t *unfinished_frames(const Inquiry *inquiry) {
    const Frames *frames = inquiry->frames;
    bool *is_named = ARENA_NEW(inquiry->arena, bool, frames->thread_count + 1);
    json_t *names = json_array();
    for (uint32_t run = frames->end - 1; run && json_array_size(names) < MIN(MOST_NAMED, frames->thread_count); run--) {
        uint16_t thread = frames->runs[run].thread;
        if (frames->runs[run].end != RUN_UNFINISHED || thread > frames->thread_count || is_named[thread])
            continue;
        is_named[thread] = true;
        json_array_append_new(names, inquiry_frame_name(inquiry, frame_of_run(frames, run)));
    }
    return names;
}

static void note_what_is_lacking(const Inquiry *inquiry) {
    const Capture *capture = &inquiry->traced->capture;
    const Recording *recording = capture->recording;
    if (capture->was_stopped && capture->waiting_in)
        inquiry_note(inquiry, "It was waiting in the system's %s%s.", capture->waiting_in,
                     str_is(str_from(capture->waiting_in), "read") ? ", perhaps for its standard input" : "");
    if (recording->is_full)
        inquiry_note(inquiry, "Only the first %u calls were recorded; --max-calls allows more.",
                     recording->most_runs - 1);
    if (recording->journal_filled_at && recording->journal_filled_at < inquiry->frames->end)
        inquiry_note(inquiry, "It read more than %d GB, so the last %u calls can be listed and not shown.",
                     RECORDING_JOURNAL_BYTES >> 30, inquiry->frames->end - recording->journal_filled_at);
    if (recording->was_displaced)
        inquiry_note(inquiry, "The program started a profiler of its own, which ended the recording.");
    if (recording->untraced_processes)
        inquiry_note(inquiry, "Only the first process is traced, and %u more ran the project's code.",
                     recording->untraced_processes);
}

json_t *overview_of_run(const Inquiry *inquiry, const char *command) {
    const Capture *capture = &inquiry->traced->capture;
    int status = capture->wait_status;
    note_what_is_lacking(inquiry);
    return json_pack("{ss so so sb sf sI sI so ss sI}", "command", command, "status",
                     WIFEXITED(status) ? json_integer(WEXITSTATUS(status)) : json_null(), "signal",
                     WIFSIGNALED(status) ? json_integer(WTERMSIG(status)) : json_null(), "was_stopped",
                     capture->was_stopped, "seconds", (double)capture->elapsed_ms / 1000, "calls",
                     (json_int_t)inquiry->frames->call_count, "threads", (json_int_t)inquiry->frames->thread_count,
                     "unfinished", unfinished_frames(inquiry), "output", capture->output, "output_bytes",
                     (json_int_t)capture->output_bytes);
}
