#include "live/limits.h"

#include "base/text.h"

enum { MAX_CODE_BYTES = 200 };

static const char *failing_code(Arena *arena, const Project *project, const Frame *frame) {
    Str text;
    Error ignored;
    if (!project_read_current(arena, project, frame->file, &text, &ignored) || frame->span.end > text.len)
        return "";
    Str code = str_slice(text, frame->span.start, frame->span.end);
    code.len = code.len < MAX_CODE_BYTES ? code.len : MAX_CODE_BYTES;
    return text_valid(arena, code);
}

static Event event_of(Arena *arena, const Settings *settings, const Crash *crash) {
    const Evidence *evidence = &crash->evidence;
    const char *site = evidence->exception->type;
    if (evidence->frames.count) {
        const Frame *frame = &evidence->frames.items[0];
        const char *code = failing_code(arena, &settings->project, frame);
        site = str_format(arena, "%s %s %s %s", site, frame->file, frame->function, code);
    }
    Buf route = {.arena = arena};
    buf_add_text(&route, site);
    for (size_t i = 0; i < evidence->frames.count; i++)
        buf_format(&route, "\n%s:%ld", evidence->frames.items[i].file, evidence->frames.items[i].line);
    return (Event){.run = settings->run, .pid = crash->pid, .site = site, .route = buf_str(&route).data};
}

Limits limits_open(Arena *arena, const Settings *settings, Store *store, const Crash *crash) {
    Limits limits = {.arena = arena, .settings = settings, .store = store, .event = event_of(arena, settings, crash)};
    limits_refresh(&limits);
    return limits;
}

void limits_refresh(Limits *limits) {
    Error ignored; /* a store that fails here fails again when the record is kept, and is reported then */
    if (limits->store)
        events_history(limits->store, &limits->event, &limits->history, &ignored);
}

bool limits_given_up(const Limits *limits) {
    return limits->history.declines >= limits->settings->max_searches;
}

static const char *too_many_heals(const Limits *limits) {
    return str_format(limits->arena, "the run has had as many heals as it may (--max-heals=%ld)",
                      limits->settings->max_heals);
}

const char *limits_objection_to_repeat(const Limits *limits) {
    if (limits->history.repeats < limits->settings->max_repeats)
        return NULL;
    return str_format(limits->arena, "this crash keeps coming back after it is healed (--max-repeats=%ld)",
                      limits->settings->max_repeats);
}

const char *limits_objection(const Limits *limits) {
    const char *to_repeat = limits_objection_to_repeat(limits);
    return to_repeat || limits->history.heals < limits->settings->max_heals ? to_repeat : too_many_heals(limits);
}

const char *limits_claim_heal(Limits *limits) {
    Error ignored;
    if (!limits->store || !events_claim_heal(limits->store, &limits->event, limits->settings->max_heals, &ignored))
        return NULL;
    return limits->event.id ? NULL : too_many_heals(limits);
}
