#include "live/session.h"

#include "base/clock.h"
#include "live/edits.h"
#include "live/patch_file.h"
#include "live/policy.h"
#include "live/supervisor.h"
#include "repair/rank.h"
#include "store/calls.h"

#include <string.h>

enum { MAX_SUGGESTIONS = 3 };

void session_note(Session *session, const char *text) {
    LIST_PUSH(session->arena, &session->notes, str_format(session->arena, "%s", text));
}

static const Language *find_language(const Parts *parts, const char *name) {
    for (size_t i = 0; i < parts->languages.count; i++)
        if (strcmp(parts->languages.items[i]->name, name) == 0)
            return parts->languages.items[i];
    return NULL;
}

/* The search's taker, and what it learns of the winner while the program is still at its crash. */
typedef struct {
    Session *session;
    RegressionTest test;
} Taking;

static const char *objection(const Session *session, const Trial *trial) {
    const char *to_patch = policy_objection(session->arena, &session->settings, trial);
    return to_patch ? to_patch : limits_objection(&session->limits);
}

static bool confirm_and_take(Taking *taking, Trial *trial, Error *err) {
    Session *session = taking->session;
    Arena *arena = session->arena;
    if (!paused_confirm(&session->paused, arena, trial, err))
        return false;
    trial->refusal = objection(session, trial);
    if (!trial->refusal)
        trial->refusal = limits_claim_heal(&session->limits);
    if (trial->refusal)
        return true;
    taking->test = paused_write_test(&session->paused, arena, &trial->candidate.patch);
    return paused_commit(&session->paused, err);
}

static bool offer(void *self, Arena *arena, Trial *trial, Error *err) {
    (void)arena;
    Taking *taking = self;
    trial->refusal = objection(taking->session, trial);
    return trial->refusal || confirm_and_take(taking, trial, err);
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
    Search search = {
        .task = &task,
        .locators = parts->locators,
        .generators = parts_generators(session->arena, parts, &session->settings.generators),
        .judge = paused_judge(&session->paused),
        .taker = {.self = taking, .offer = offer},
        .deadline = clock_now_ms() + session->settings.budget_ms,
        .pace = &pace_first_sure,
    };
    if (session->model)
        model_set_deadline(session->model, search.deadline);
    return repair_search(session->arena, &search, findings, err);
}

/* A person's edit for another process comes before any search, and first among the choices. */
static bool find_patch(Taking *taking, const Parts *parts, Findings *findings, Error *err) {
    Session *session = taking->session;
    Patch missed = edits_missed(session->arena, &session->settings.project, &session->run_edits);
    if (missed.count == 0)
        return search_for_patch(taking, parts, findings, err);
    Trial *edit = ARENA_NEW(session->arena, Trial, 1);
    *edit = (Trial){.candidate = edits_candidate(missed), .judged = true};
    if (!confirm_and_take(taking, edit, err))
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

Record session_record(const Session *session, Outcome outcome, const Trial *trial) {
    Record record = crash_record(&session->crash);
    record.outcome = outcome;
    record.transcript = model_transcript(session->model);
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

static const char *why_nothing_passed(Arena *arena, const Findings *findings) {
    size_t judged = findings->judged;
    if (findings->out_of_time)
        return str_format(arena, "the budget ended with %zu of %zu patches tried (see --budget)", judged,
                          findings->trials.count);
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

bool session_keep(Session *session, Records *records) {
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
}

void session_end_with(Session *session, Record record) {
    session->records = (Records){0};
    LIST_PUSH(session->arena, &session->records, record);
    keep_and_count(session);
}

void session_end_healed(Session *session, Record record) {
    Error err;
    if (session->settings.patch_file &&
        !patch_file_add(session->arena, &session->settings, &record.patch, &session->run_edits, &err))
        session_note(session, err.text);
    session_end_with(session, record);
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
    paused_decline(session->paused.channel);
}

/* `failure` is why the search was cut short, or NULL. Then the program may be past asking for a test. */
static void draft_records(Session *session, const Findings *findings, const char *failure) {
    Arena *arena = session->arena;
    session->suggestions = rank_distinct(arena, &findings->trials, MAX_SUGGESTIONS);
    for (size_t i = 0; i < session->suggestions.count; i++)
        LIST_PUSH(arena, &session->records, session_record(session, OUTCOME_SUGGESTED, session->suggestions.items[i]));
    if (session->suggestions.count == 0) {
        Record record = session_record(session, OUTCOME_DECLINED, NULL);
        record.reason = failure ? failure : why_nothing_passed(arena, findings);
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

void session_search(Session *session, const Parts *parts) {
    const Settings *settings = &session->settings;
    if (session->crash.evidence.exception->deliberate && !settings->repair_raises) {
        session->is_waiting = false;
        paused_decline(session->paused.channel);
        return;
    }
    store_open(session->arena, settings_store_folder(session->arena, settings), &session->store,
               &session->store_failure);
    session->limits = limits_open(session->arena, settings, session->store, &session->crash);
    Error ignored; /* as for the limits */
    if (session->store)
        events_edits(session->store, settings->run, &session->run_edits, &ignored);
    const char *limit = limits_objection(&session->limits);
    if (limits_given_up(&session->limits))
        decline_again(session);
    else if (session->crash.obstacle)
        decline_because(session, session->crash.obstacle);
    else if (limit && settings->on_crash == ON_CRASH_HEAL)
        decline_because(session, limit);
    else
        repair(session, parts);
}

bool session_open(Arena *arena, int channel, json_t *message, Session *out, Error *err) {
    *out = (Session){.arena = arena, .is_waiting = true};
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
