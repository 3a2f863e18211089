#include "trace/lookup.h"

#include "base/near.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 6 };

static bool ends_at_boundary(const char *whole, Str end, char boundary) {
    size_t length = strlen(whole);
    if (length < end.len || !str_is(end, whole + length - end.len))
        return false;
    return length == end.len || whole[length - end.len - 1] == boundary;
}

static Str after_last(Str text, char separator) {
    const char *last = memrchr(text.data, separator, text.len);
    return last ? str_skip(text, (size_t)(last - text.data) + 1) : text;
}

static bool is_named(const Routine *routine, Str name, bool is_exact) {
    Str own = after_last(name, ':');
    if (own.len < name.len && !ends_at_boundary(routine->path, (Str){name.data, name.len - own.len - 1}, '/'))
        return false;
    return is_exact ? str_is(own, routine->name) : ends_at_boundary(routine->dotted, own, '.');
}

static Routines called_and_named(Arena *arena, const Frames *frames, Str name, bool is_exact) {
    Routines found = {0};
    for (size_t i = 0; i < frames->routines.count; i++)
        if (frames->routines.items[i]->calls && is_named(frames->routines.items[i], name, is_exact))
            LIST_PUSH(arena, &found, frames->routines.items[i]);
    return found;
}

static const char *listed(Arena *arena, const Routines *routines) {
    Buf text = {.arena = arena};
    for (size_t i = 0; i < MIN(routines->count, MOST_LISTED); i++) {
        const Routine *routine = routines->items[i];
        buf_format(&text, "%s%s:%s#1", i ? ", " : "", routine->file, routine->name);
        if (routine->calls > 1)
            buf_format(&text, " to #%u", routine->calls);
    }
    if (routines->count > MOST_LISTED)
        buf_format(&text, " and %zu more", routines->count - MOST_LISTED);
    return buf_str(&text).data;
}

static void explain_unknown(Arena *arena, const Frames *frames, Str name, Error *err) {
    Str typed = after_last(after_last(name, ':'), '.');
    Routines near = {0};
    bool exists = false;
    for (size_t i = 0; i < frames->routines.count; i++) {
        Routine *routine = frames->routines.items[i];
        Str own = after_last(str_from(routine->name), '.');
        exists = exists || is_named(routine, name, false);
        if (routine->calls && (near_distance(typed, own) >= 0 || (typed.len > 2 && str_contains(own, typed))))
            LIST_PUSH(arena, &near, routine);
    }
    error_record(err, 0, exists ? "'%.*s' was never called%s%s" : "no function named '%.*s' was traced%s%s",
                 STR_ARGS(name), near.count ? "; near it are " : "", listed(arena, &near));
    if (exists || near.count)
        error_advise(err, "'frames' lists the functions that were called");
    else
        error_advise(err, "'frames' lists what was called; an installed package is traced only with --include");
}

bool lookup_routines(Arena *arena, const Frames *frames, Str name, Routines *out, Error *err) {
    *out = called_and_named(arena, frames, name, true);
    if (!out->count)
        *out = called_and_named(arena, frames, name, false);
    if (!out->count)
        explain_unknown(arena, frames, name, err);
    return out->count > 0;
}

bool routines_contain(const Routines *routines, const Routine *routine) {
    for (size_t i = 0; i < routines->count; i++)
        if (routines->items[i] == routine)
            return true;
    return false;
}

bool lookup_frame(Arena *arena, const Frames *frames, Str name, uint32_t *out, Error *err) {
    Str suffix = after_last(name, '#');
    bool has_number = suffix.len < name.len;
    char *end = NULL;
    long number = has_number ? strtol(str_copy(arena, suffix).data, &end, 10) : 1;
    if (has_number && (*end || !number))
        return error_set(err, "'%.*s' does not end in the number of a call, as #1 or #-1 do", STR_ARGS(name));
    name.len -= has_number ? suffix.len + 1 : 0;
    Routines routines;
    if (!lookup_routines(arena, frames, name, &routines, err))
        return false;
    if (routines.count > 1)
        return error_set(err, "'%.*s' could be any of %s", STR_ARGS(name), listed(arena, &routines));
    const Routine *routine = routines.items[0];
    long wanted = number < 0 ? (long)routine->calls + 1 + number : number;
    for (*out = 1; wanted > 0 && *out < frames->end; (*out)++)
        if (frames->numbers[*out] == wanted && frame_routine(frames, *out) == routine)
            return true;
    return error_set(err, "there is no call #%ld; the calls are %s", number, listed(arena, &routines));
}
