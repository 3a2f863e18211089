#include "live/session.h"

#include "base/clock.h"
#include "live/edits.h"
#include "live/patch_file.h"
#include "live/remembered.h"
#include "live/sharing.h"
#include "live/supervisor.h"
#include "live/taking.h"
#include "repair/rank.h"
#include "store/calls.h"
#include "store/seals.h"

#include <string.h>

enum { MAX_SUGGESTIONS = 3 };
/* A search ends a little after its budget, so a process that waits for one waits that much longer. */
enum { SHARE_OF_OVERTIME = 4, MOST_OVERTIME_MS = 5000 };

void session_note(Session *session, const char *text) {
    LIST_PUSH(session->arena, &session->notes, str_format(session->arena, "%s", text));
}

static const Language *find_language(const Parts *parts, const char *name) {
    for (size_t i = 0; i < parts->languages.count; i++)
        if (strcmp(parts->languages.items[i]->name, name) == 0)
            return parts->languages.items[i];
    return NULL;
}

static Record crash_record(const Crash *crash) {
    const Exception *exception = crash->evidence.exception;
    CrashSummary summary = {
        .type = exception->type, .message = exception->message, .interpreter = crash->interpreter, .pid = crash->pid};
    if (crash->evidence.frames.count) {
        const Frame *innermost = &crash->evidence.frames.items[0];
        summary.file = innermost->file;
        summary.function = innermost->function;
        summary.line = innermost->line;
    }
    return (Record){.seen_ms = clock_wall_ms(), .times = 1, .outcome = OUTCOME_DECLINED, .crash = summary};
}

static bool search_for_patch(Taking *taking, const Parts *parts, Findings *findings, Error *err) {
    Session *session = taking->session;
    session->model = model_open(session->arena, &session->settings.model, &session->notes, session->model_watch);
    Task task = {
        .project = &session->settings.project,
        .language = find_language(parts, session->crash.language),
        .evidence = &session->crash.evidence,
        .given = session->settings.given,
        .model = session->model,
        .notes = &session->notes,
    };
    if (!task.language)
        return error_set(err, "this darn does not know the language '%s'", session->crash.language);
    task.shelf = &(Shelf){.arena = session->arena, .project = task.project, .grammar = task.language->grammar};
    if (session->store) {
        const char *folder = store_folder(session->store);
        task.store = store_is_private(session->arena, folder) ? folder : NULL;
        Record crash = crash_record(&session->crash);
        taking->withdrawn = remembered_withdrawal(session->store, task.shelf, &crash.crash);
    }
    Search search = {
        .task = &task,
        .locators = parts->locators,
        .generators = parts_generators(session->arena, parts, &session->settings.generators),
        .judge = paused_judge(&session->paused),
        .taker = {.self = taking, .offer = taking_offer},
        .deadline = session->deadline,
        .pace = &pace_first_sure,
    };
    if (session->model)
        model_set_deadline(session->model, search.deadline);
    backdrop_begin_stage(session->arena, &session->backdrop, "trying patches");
    bool has_searched = repair_search(session->arena, &search, findings, err);
    backdrop_set_findings(&session->backdrop, task.shelf, task.evidence, &findings->suspects);
    if (!has_searched)
        return false;
    return !session->settings.checkpoint_ms || taking_roll_back(taking, findings, err);
}

/* A person's edit for another process comes before any search, and first among the choices. */
static bool find_patch(Taking *taking, const Parts *parts, Findings *findings, Error *err) {
    Session *session = taking->session;
    Patch missed = edits_missed(session->arena, &session->settings.project, &session->run_edits);
    if (missed.count == 0)
        return search_for_patch(taking, parts, findings, err);
    Trial *edit = ARENA_NEW(session->arena, Trial, 1);
    *edit = (Trial){.candidate = edits_candidate(missed), .judged = true};
    if (!taking_confirm(taking, edit, err))
        return false;
    if (!edit->refusal) {
        findings->winner = edit;
        return true;
    }
    bool searched = search_for_patch(taking, parts, findings, err);
    LIST_PUSH(session->arena, &findings->trials, edit);
    rank_trials(&findings->trials);
    return searched;
}

Record session_record(const Session *session, Outcome outcome, const Trial *trial) {
    Record record = crash_record(&session->crash);
    record.outcome = outcome;
    record.transcript = model_transcript(session->model);
    Backdrop backdrop = session->backdrop;
    backdrop_add_patch(session->arena, &backdrop, trial ? &trial->candidate.patch : &record.patch);
    record.backdrop = backdrop_text(session->arena, &backdrop);
    if (!trial)
        return record;
    record.patch = trial->candidate.patch;
    record.generator = trial->candidate.generator;
    record.summary = trial->candidate.summary;
    record.alarm = trial->candidate.alarm;
    record.vouched = trial->candidate.vouched;
    record.level = trial->level;
    record.verdict = trial->verdict;
    record.reason = outcome == OUTCOME_HEALED ? NULL : trial->refusal;
    return record;
}

static const char *why_nothing_passed(const Session *session, const Findings *findings) {
    Arena *arena = session->arena;
    size_t judged = findings->judged;
    if (findings->out_of_time)
        return str_format(arena, "the budget ended with %zu of %zu patches tried (see %s)", judged,
                          findings->trials.count,
                          session_budget_ms(session) < session->settings.budget_ms ? "--loop-budget" : "--budget");
    if (judged == 0)
        return "there is no patch to try for this crash";
    const Trial *best = findings->trials.items[0];
    if (judged == 1)
        return str_format(arena, "the one patch tried (%s) was not taken: %s", best->candidate.summary, best->refusal);
    return str_format(arena, "none of %zu patches passed; with the best, %s", judged, best->refusal);
}

/* The user will want to know what became of their own diffs, even where another patch is the news. */
static void note_refused_diffs(Session *session, const Trials *trials) {
    for (size_t i = 0; trials->count > 1 && i < trials->count; i++) {
        const Trial *trial = trials->items[i];
        if (trial->candidate.vouched && trial->refusal)
            session_note(session, str_format(session->arena, "'%s' was not taken: %s", trial->candidate.summary,
                                             trial->refusal));
    }
}

/* Puts `records` into the store. False, with a note, if it cannot. */
static bool session_keep(Session *session, Records *records) {
    Error err = session->store_failure;
    if (!session->store || !store_add(session->store, records, &err)) {
        error_prefix(&err, "the %s could not be kept", record_has_patch(&records->items[0]) ? "patch" : "record");
        session_note(session, err.text);
        return false;
    }
    if (!store_prune(session->store, store_usual_retention(), &err))
        session_note(session, err.text);
    return true;
}

static void keep_and_count(Session *session) {
    Error err;
    if (session_keep(session, &session->records) &&
        !events_settle(session->store, &session->limits.event, &session->records.items[0], &err))
        session_note(session, err.text);
    session->is_waiting = false;
    sharing_end_turn(&session->turn);
}

void session_end_with(Session *session, Record record) {
    session->records = (Records){0};
    LIST_PUSH(session->arena, &session->records, record);
    keep_and_count(session);
}

static void remember(Session *session, const Record *record) {
    Error err;
    if (!record->id || edits_made(record) || session->settings.forgets)
        return;
    if (!store_is_private(session->arena, store_folder(session->store)))
        error_record(&err, 0, "another user can write to '%s'", store_folder(session->store));
    else if (seal_put(session->store, session->settings.project.root, record, &err))
        return;
    error_prefix(&err, "the patch will not apply at the next start");
    session_note(session, err.text);
}

void session_end_healed(Session *session, Record record) {
    Error err;
    if (session->settings.patch_file &&
        !patch_file_add(session->arena, &session->settings, &record.patch, &session->run_edits, &err))
        session_note(session, err.text);
    session_end_with(session, record);
    remember(session, &session->records.items[0]);
    int64_t id = session->records.items[0].id;
    supervisor_tell_heal(&session->settings);
    paused_kept(&session->paused, session->arena, id ? calls_prepare(session->store, id) : NULL);
}

void session_decline(Session *session) {
    keep_and_count(session);
    paused_decline(session->paused.channel);
}

static void decline_because(Session *session, const char *reason) {
    Record record = session_record(session, OUTCOME_DECLINED, NULL);
    record.reason = reason;
    session_end_with(session, record);
    paused_decline(session->paused.channel);
}

static void decline_again(Session *session) {
    Record record = session_record(session, OUTCOME_DECLINED, NULL);
    record.id = session->limits.history.decline_record;
    Error err;
    if (!store_count_repeat(session->store, record.id, &err))
        session_note(session, err.text);
    LIST_PUSH(session->arena, &session->records, record);
    session->is_repeat = true;
    session->is_waiting = false;
    paused_decline_again(session->paused.channel);
}

/* It has had no search of its own, so this does not count against the next time. */
static void decline_for_now(Session *session) {
    Record record = session_record(session, OUTCOME_DECLINED, NULL);
    record.reason = "the budget went on waiting for another process's search";
    LIST_PUSH(session->arena, &session->records, record);
    session->is_waiting = false;
    paused_decline(session->paused.channel);
}

/* The record stays that of the search, with one more time. False if the patch does not serve here. */
static bool take_shared_heal(Session *session) {
    Record heal = sharing_find_heal(&session->limits);
    if (!heal.id)
        return false;
    sharing_end_turn(&session->turn);
    Taking taking = {.session = session, .is_shared = true};
    Trial trial = {.candidate = {.patch = heal.patch, .vouched = true}, .judged = true};
    Error err;
    if (!taking_confirm(&taking, &trial, &err) || trial.refusal)
        return false;
    session->limits.event.is_shared = true;
    session->is_repeat = true;
    session->is_waiting = false;
    if (!store_count_repeat(session->store, heal.id, &err) ||
        !events_settle(session->store, &session->limits.event, &heal, &err))
        session_note(session, err.text);
    heal.crash = crash_record(&session->crash).crash;
    LIST_PUSH(session->arena, &session->records, heal);
    paused_kept(&session->paused, session->arena, calls_prepare(session->store, heal.id));
    return true;
}

/* `failure` is why the search was cut short, or NULL. Then the program may be past asking for a test. */
static void draft_records(Session *session, const Findings *findings, const char *failure) {
    Arena *arena = session->arena;
    session->suggestions = rank_distinct(arena, &findings->trials, MAX_SUGGESTIONS);
    for (size_t i = 0; i < session->suggestions.count; i++)
        LIST_PUSH(arena, &session->records, session_record(session, OUTCOME_SUGGESTED, session->suggestions.items[i]));
    if (session->suggestions.count == 0) {
        Record record = session_record(session, OUTCOME_DECLINED, NULL);
        record.reason = failure ? failure : why_nothing_passed(session, findings);
        LIST_PUSH(arena, &session->records, record);
    }
    for (size_t i = 0; i < session->records.count; i++) {
        Record *record = &session->records.items[i];
        record->reason = record->reason ? record->reason : failure;
        if (!failure)
            record->test = paused_write_test(&session->paused, arena, &record->patch);
    }
}

static bool wants_person(const Settings *settings) {
    return settings->on_crash == ON_CRASH_ASK || settings->on_crash == ON_CRASH_HOLD;
}

static void repair(Session *session, const Parts *parts) {
    Taking taking = {.session = session};
    Findings findings = {0};
    Error err;
    bool searched = find_patch(&taking, parts, &findings, &err);
    note_refused_diffs(session, &findings.trials);
    if (findings.winner) {
        Record record = session_record(session, OUTCOME_HEALED, findings.winner);
        record.test = taking.test;
        session_end_healed(session, record);
        return;
    }
    draft_records(session, &findings, searched ? NULL : str_format(session->arena, "%s", err.text));
    if (!searched || !wants_person(&session->settings))
        session_decline(session);
}

static void decide(Session *session, const Parts *parts, bool has_time) {
    const Settings *settings = &session->settings;
    limits_refresh(&session->limits);
    Error ignored; /* as for the limits */
    if (session->store)
        events_edits(session->store, settings->run, &session->run_edits, &ignored);
    bool has_edit = edits_missed(session->arena, &settings->project, &session->run_edits).count > 0;
    if (!session->crash.obstacle && !has_edit && take_shared_heal(session))
        return;
    const char *limit = limits_objection(&session->limits);
    if (limits_given_up(&session->limits))
        decline_again(session);
    else if (session->crash.obstacle)
        decline_because(session, session->crash.obstacle);
    else if (limit && settings->on_crash == ON_CRASH_HEAL)
        decline_because(session, limit);
    else if (!has_time && !wants_person(settings))
        decline_for_now(session);
    else
        repair(session, parts);
}

int64_t session_budget_ms(const Session *session) {
    const Settings *settings = &session->settings;
    return session->crash.blocks_server ? MIN(settings->budget_ms, settings->loop_budget_ms) : settings->budget_ms;
}

void session_search(Session *session, const Parts *parts) {
    const Settings *settings = &session->settings;
    if (session->crash.evidence.exception->deliberate && !settings->repair_raises) {
        session->is_waiting = false;
        paused_decline(session->paused.channel);
        return;
    }
    backdrop_begin_stage(session->arena, &session->backdrop, "pausing");
    store_open(session->arena, settings_store_folder(session->arena, settings), &session->store,
               &session->store_failure);
    session->limits = limits_open(session->arena, settings, session->store, &session->crash);
    int64_t budget_ms = session_budget_ms(session);
    session->deadline = clock_now_ms() + budget_ms;
    int64_t overtime_ms = MIN(budget_ms / SHARE_OF_OVERTIME, MOST_OVERTIME_MS);
    int64_t wait_began = clock_now_ms();
    bool has_turn = sharing_await_turn(&session->limits, session->deadline + overtime_ms, &session->turn);
    decide(session, parts, has_turn && clock_now_ms() - wait_began <= budget_ms / 2);
    sharing_end_turn(&session->turn);
}

bool session_open(Arena *arena, int channel, json_t *message, Session *out, Error *err) {
    *out = (Session){.arena = arena, .is_waiting = true, .turn = -1};
    if (!message_read_crash(arena, message, &out->crash, err) ||
        !settings_decode(arena, out->crash.settings, &out->settings, err)) {
        paused_decline(channel);
        return false;
    }
    out->settings.project.patched = out->crash.patched;
    out->paused = (Paused){channel, &out->settings};
    return true;
}

void session_close(const Session *session) {
    store_close(session->store);
}

bool session_is_healed(const Session *session) {
    return session->records.count && session->records.items[0].outcome == OUTCOME_HEALED;
}
