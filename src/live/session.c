#include "live/session.h"

#include "base/clock.h"
#include "live/patch_file.h"
#include "live/paused.h"
#include "repair/rank.h"
#include "store/store.h"

#include <string.h>

enum { MAX_SUGGESTIONS = 3 };

typedef struct {
    Arena *arena;
    const Parts *parts;
    Crash crash;
    Settings settings;
    Paused paused;
    Session *session;
} Visit;

static const Language *find_language(const Parts *parts, const char *name) {
    for (size_t i = 0; i < parts->languages.count; i++)
        if (strcmp(parts->languages.items[i]->name, name) == 0)
            return parts->languages.items[i];
    return NULL;
}

static Generators chosen_generators(const Visit *visit) {
    Generators chosen = {0};
    for (size_t i = 0; i < visit->parts->generators.count; i++) {
        const Generator *generator = visit->parts->generators.items[i];
        if (strings_contain(&visit->settings.generators, generator->name))
            LIST_PUSH(visit->arena, &chosen, generator);
    }
    return chosen;
}

static bool search_for_patch(Visit *visit, Findings *findings, Error *err) {
    if (visit->crash.obstacle)
        return error_set(err, "%s", visit->crash.obstacle);
    Task task = {
        .project = &visit->settings.project,
        .language = find_language(visit->parts, visit->crash.language),
        .evidence = &visit->crash.evidence,
        .given = visit->settings.given,
        .notes = &visit->session->notes,
    };
    if (!task.language)
        return error_set(err, "this darn does not know the language '%s'", visit->crash.language);
    Search search = {
        .task = &task,
        .locators = visit->parts->locators,
        .generators = chosen_generators(visit),
        .judge = paused_judge(&visit->paused),
        .taker = paused_taker(&visit->paused),
        .deadline = clock_now_ms() + visit->settings.budget_ms,
    };
    return repair_search(visit->arena, &search, findings, err);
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

static Record with_patch(Record record, Outcome outcome, const Trial *trial) {
    record.outcome = outcome;
    record.patch = trial->candidate.patch;
    record.generator = trial->candidate.generator;
    record.summary = trial->candidate.summary;
    record.vouched = trial->candidate.vouched;
    record.level = trial->level;
    record.verdict = trial->verdict;
    if (trial->refusal)
        record.reason = trial->refusal;
    return record;
}

static const char *why_nothing_passed(Arena *arena, const Findings *findings) {
    size_t judged = 0;
    for (size_t i = 0; i < findings->trials.count; i++)
        judged += findings->trials.items[i]->judged;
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
static void note_refused_diffs(const Visit *visit, const Trials *trials) {
    for (size_t i = 0; trials->count > 1 && i < trials->count; i++) {
        const Trial *trial = trials->items[i];
        if (trial->candidate.vouched && trial->refusal)
            LIST_PUSH(visit->arena, &visit->session->notes,
                      str_format(visit->arena, "'%s' was not taken: %s", trial->candidate.summary, trial->refusal));
    }
}

static void record_decline(const Visit *visit, const Findings *findings, const char *failure) {
    Records *records = &visit->session->records;
    Record record = crash_record(&visit->crash);
    record.reason = failure;
    Trials suggestions = rank_distinct(visit->arena, &findings->trials, MAX_SUGGESTIONS);
    for (size_t i = 0; i < suggestions.count; i++)
        LIST_PUSH(visit->arena, records, with_patch(record, OUTCOME_SUGGESTED, suggestions.items[i]));
    if (suggestions.count)
        return;
    if (!failure)
        record.reason = why_nothing_passed(visit->arena, findings);
    LIST_PUSH(visit->arena, records, record);
}

static void note_error(const Visit *visit, const Error *err) {
    LIST_PUSH(visit->arena, &visit->session->notes, str_format(visit->arena, "%s", err->text));
}

static void record_heal(const Visit *visit, const Trial *winner) {
    LIST_PUSH(visit->arena, &visit->session->records, with_patch(crash_record(&visit->crash), OUTCOME_HEALED, winner));
    Error err;
    if (visit->settings.patch_file && !patch_file_add(visit->arena, &visit->settings, &winner->candidate.patch, &err))
        note_error(visit, &err);
}

static void keep_records(const Visit *visit) {
    Records *records = &visit->session->records;
    const char *folder = settings_store_folder(visit->arena, &visit->settings);
    Store *store = NULL;
    Error err;
    if (!store_open(visit->arena, folder, &store, &err) || !store_add(store, records, &err)) {
        bool has_patch = records->items[0].outcome != OUTCOME_DECLINED;
        error_prefix(&err, "the %s could not be kept", has_patch ? "patch" : "record");
        note_error(visit, &err);
    } else if (!store_prune(store, store_usual_retention(), &err)) {
        note_error(visit, &err);
    }
    store_close(store);
}

static void repair(Visit *visit) {
    Findings findings = {0};
    Error err;
    bool searched = search_for_patch(visit, &findings, &err);
    note_refused_diffs(visit, &findings.trials);
    if (findings.winner) {
        record_heal(visit, findings.winner);
    } else {
        paused_decline(visit->paused.channel);
        record_decline(visit, &findings, searched ? NULL : str_format(visit->arena, "%s", err.text));
    }
    keep_records(visit);
}

bool session_serve(Arena *arena, int channel, const Parts *parts, Session *out, Error *err) {
    *out = (Session){0};
    Visit visit = {.arena = arena, .parts = parts, .session = out};
    if (!paused_receive_crash(arena, channel, &visit.crash, err) ||
        !settings_decode(arena, visit.crash.settings, &visit.settings, err)) {
        paused_decline(channel);
        return false;
    }
    visit.settings.project.patched = visit.crash.patched;
    visit.paused = (Paused){channel, &visit.settings};
    out->store = visit.settings.store;

    if (visit.crash.evidence.exception->deliberate && !visit.settings.repair_raises)
        paused_decline(channel);
    else
        repair(&visit);
    return true;
}
