#include "cli/trace_flags.h"

#include "cli/values.h"

enum { USUAL_IDLE_MS = 30 * 60 * 1000, USUAL_CALLS = 50000000, MOST_CALLS = 1000000000 };
enum { LEAST_BYTES = 1000, USUAL_BYTES = 8000, MOST_BYTES = 10000000 };

TraceOptions trace_flags_default(void) {
    return (TraceOptions){.idle_ms = USUAL_IDLE_MS, .most_calls = USUAL_CALLS, .most_bytes = USUAL_BYTES};
}

bool set_session(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena, (void)err;
    options->trace.session = value;
    return true;
}

bool set_stdin(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena, (void)err;
    options->trace.input = value;
    return true;
}

bool set_time_limit(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_time(value, &options->trace.timeout_ms, err);
}

bool set_idle(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_time(value, &options->trace.idle_ms, err);
}

bool set_max_calls(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, 1, MOST_CALLS, &options->trace.most_calls, err);
}

bool set_max_bytes(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, LEAST_BYTES, MOST_BYTES, &options->trace.most_bytes, err);
}
