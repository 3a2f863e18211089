#include "live/hold.h"

#include "base/text.h"
#include "live/door.h"

#include <ctype.h>

static const char *line_of(Arena *arena, const HeldFiles *files, const Frame *frame) {
    Str text = {0};
    for (size_t i = 0; i < files->count; i++)
        if (str_is(str_from(files->items[i].file), frame->file))
            text = files->items[i].running;
    Str line = {0};
    for (long number = 0; number < frame->line && text.len; number++)
        line = str_cut(&text, '\n');
    while (line.len && isspace((unsigned char)line.data[0]))
        line = str_skip(line, 1);
    return text_valid(arena, line);
}

static ShownFrames show_frames(Arena *arena, const Evidence *evidence, const HeldFiles *files) {
    ShownFrames frames = {0};
    for (size_t i = 0; i < evidence->frames.count; i++) {
        const Frame *frame = &evidence->frames.items[i];
        ShownFrame shown = {.file = frame->file, .function = frame->function, .line = frame->line};
        shown.code = line_of(arena, files, frame);
        for (size_t j = 0; j < frame->locals.count; j++) {
            const Local *local = &frame->locals.items[j];
            if (local_is_data(local))
                LIST_PUSH(arena, &shown.values, (ShownValue){local->name, local->value.repr});
        }
        LIST_PUSH(arena, &frames, shown);
    }
    return frames;
}

static bool keep_records(Hold *hold, Error *err) {
    Session *session = hold->session;
    if (!store_add(session->store, &hold->choices, err))
        return false;
    for (size_t i = 0; i < hold->choices.count; i++)
        LIST_PUSH(session->arena, &hold->record.choices, hold->choices.items[i].id);
    return store_add(session->store, &(Records){.items = &hold->record, .count = 1}, err);
}

bool hold_begin(Session *session, Hold *out, Error *err) {
    Arena *arena = session->arena;
    *out = (Hold){.session = session, .record = session_record(session, OUTCOME_HELD, NULL)};
    if (!session->store)
        return error_set(err, "%s", session->store_failure.text);
    SourceTexts running = {0};
    if (!paused_hold(&session->paused, arena, &running, err))
        return false;
    out->files = edits_remember(arena, &session->settings.project, &running);
    out->choices = session->suggestions.count ? session->records : (Records){0};
    out->record.reason = session->records.items[0].reason;
    out->record.test = session->records.items[0].test;
    out->record.frames = show_frames(arena, &session->crash.evidence, &out->files);
    out->record.hold = door_new_name(arena);
    backdrop_begin_stage(arena, &session->backdrop, "waiting for a person");

    /* The door comes first: a held record without one is taken to have ended. */
    out->listener = door_open(arena, store_folder(session->store), out->record.hold, err);
    if (out->listener < 0)
        return false;
    if (keep_records(out, err))
        return true;
    hold_close(out);
    return false;
}

/* What takes the held record's place, under its id. */
static Record ending(const Hold *hold, Outcome outcome, const Trial *trial) {
    Record record = session_record(hold->session, outcome, trial);
    record.hold = hold->record.hold;
    record.frames = hold->record.frames;
    record.choices = hold->record.choices;
    record.test = hold->record.test;
    return record;
}

static void end_unhealed(Hold *hold, Outcome outcome, const char *reason) {
    Record record = ending(hold, outcome, NULL);
    record.reason = reason;
    session_end_with(hold->session, record);
    paused_decline(hold->session->paused.channel);
}

void hold_let_crash(Hold *hold, const char *reason) {
    end_unhealed(hold, OUTCOME_DECLINED, reason);
}

void hold_lose(Hold *hold, const char *reason) {
    end_unhealed(hold, OUTCOME_ENDED, reason);
}

void hold_close(const Hold *hold) {
    door_close(hold->session->arena, store_folder(hold->session->store), hold->record.hold, hold->listener);
}

void hold_sleep(Hold *hold) {
    Error ignored; /* whoever asks has just used the store */
    store_set_suspended(hold->session->store, hold->record.id, true, &ignored);
    hold_close(hold);
    store_close(hold->session->store);
}

bool hold_wake(Hold *hold, Error *err) {
    Session *session = hold->session;
    store_reopen(session->store);
    hold->listener = door_open(session->arena, store_folder(session->store), hold->record.hold, err);
    return hold->listener >= 0 && store_set_suspended(session->store, hold->record.id, false, err);
}

static bool find_trial(const Hold *hold, long choice, Trial *trial, Edited *edited, Error *err) {
    const Session *session = hold->session;
    size_t count = session->suggestions.count;
    if (choice == CHOICE_EDIT) {
        if (!edits_collect(session->arena, &session->settings.project, &hold->files, edited, err))
            return false;
        *trial = (Trial){.candidate = edits_candidate(edited->on_running), .judged = true};
        return true;
    }
    if (choice < 0 || (size_t)choice > count)
        return error_set(err, "there is no choice %ld: this crash has %zu", choice, count);
    *trial = *session->suggestions.items[choice - 1];
    edited->on_disk = edits_on_disk(session->arena, &session->settings.project, &hold->files);
    if (edited->on_disk.count)
        LIST_PUSH(session->arena, &edited->notes, "the source was edited too, and the program goes on without that");
    return true;
}

static const char *detail_of(const Verdict *verdict) {
    return verdict->detail ? verdict->detail : "no reason was given";
}

/* What nobody can overrule. */
static const char *why_impossible(Arena *arena, const Verdict *verdict) {
    const char *detail = detail_of(verdict);
    if (verdict->outcome == CHECK_FAILED)
        return str_format(arena, "the patch fails: %s", detail);
    if (!verdict->exact)
        return str_format(arena, "the program cannot go on exactly: %s", verdict->resume ? verdict->resume : detail);
    return NULL;
}

static const char *why_doubtful(Arena *arena, const Trial *trial) {
    const Verdict *verdict = &trial->verdict;
    if (trial->candidate.alarm)
        return str_format(arena, "a model wrote the patch, and it adds %s", trial->candidate.alarm);
    if (verdict->counterexample)
        return "the patch changes what a working input gives";
    if (verdict->outcome != CHECK_PASSED)
        return str_format(arena, "the patch could not be tried: %s", detail_of(verdict));
    if (verdict->rehearsal == CHECK_FAILED)
        return str_format(arena, "the program failed again when it ran ahead with the patch (%s)", detail_of(verdict));
    return NULL;
}

static HoldAnswer lose(Hold *hold, const Error *err) {
    const char *reason = str_format(hold->session->arena, "%s", err->text);
    hold_lose(hold, reason);
    return (HoldAnswer){.kind = ANSWER_REFUSED, .reason = reason};
}

static HoldAnswer go_on(Hold *hold, const Trial *trial, const Edited *edited) {
    Session *session = hold->session;
    Record record = ending(hold, OUTCOME_HEALED, trial);
    record.chosen = true;
    record.applied = edited->is_all_on_disk;
    record.test = paused_write_test(&session->paused, session->arena, &record.patch);
    Error err;
    if (!paused_commit(&session->paused, &err))
        return lose(hold, &err);
    for (size_t i = 0; i < edited->notes.count; i++)
        session_note(session, edited->notes.items[i]);
    /* The edit is shared before the program hears that it may go on, and so before it can start or wake another. */
    if (edited->on_running.count &&
        !events_add_edit(session->store, session->settings.run, hold->record.id, &edited->on_disk, &err))
        session_note(session, err.text);
    for (size_t i = 0; i < edited->on_disk.count; i++)
        LIST_PUSH(session->arena, &session->run_edits, edited->on_disk.items[i]);
    session_end_healed(session, record);
    return (HoldAnswer){.kind = ANSWER_RESUMED, .checked = session->records.items[0]};
}

HoldAnswer hold_try(Hold *hold, Wish wish) {
    Session *session = hold->session;
    Trial trial;
    Edited edited = {0};
    Error err;
    if (!find_trial(hold, wish.choice, &trial, &edited, &err))
        return (HoldAnswer){.kind = ANSWER_REFUSED, .reason = str_format(session->arena, "%s", err.text)};
    if (!paused_confirm(&session->paused, session->arena, &trial, &err))
        return lose(hold, &err);
    const char *no_rollback = NULL;
    if (session->settings.checkpoint_ms && paused_needs_rollback(&trial.verdict) &&
        !paused_try_rollback(&session->paused, session->arena, &trial, &no_rollback, &err))
        return lose(hold, &err);

    Record checked = session_record(session, OUTCOME_SUGGESTED, &trial);
    const char *impossible = why_impossible(session->arena, &trial.verdict);
    if (impossible && no_rollback)
        impossible = str_format(session->arena, "%s; and %s", impossible, no_rollback);
    if (impossible)
        return (HoldAnswer){ANSWER_REFUSED, impossible, checked};
    const char *doubt = why_doubtful(session->arena, &trial);
    if (doubt && !wish.accepts_changes)
        return (HoldAnswer){ANSWER_UNACCEPTED, doubt, checked};
    return go_on(hold, &trial, &edited);
}
