#include "report/entry.h"

#include "base/text.h"
#include "report/mending.h"
#include "report/page.h"
#include "report/phrases.h"
#include "source/diff.h"
#include "source/lines.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FAILURES = 20, MOST_DETAIL_CHARS = 400, MOST_OUTPUT_BYTES = 2000 };

/* Columns count characters from 1, and a byte order mark is none. */
static json_t *position_json(Str text, size_t offset) {
    json_int_t line = 1;
    json_int_t column = 1;
    for (Str before = text_without_bom(str_slice(text, 0, offset)); before.len;) {
        bool is_line_end = text_next_char(&before) == '\n';
        line += is_line_end;
        column = is_line_end ? 1 : column + 1;
    }
    return json_pack("{s:I, s:I}", "line", line, "column", column);
}

static json_t *edits_json(Arena *arena, const Patch *patch) {
    json_t *list = json_array();
    for (const FilePatch *part = patch->items; part < patch->items + patch->count; part++)
        for (const Edit *edit = part->edits.items; edit < part->edits.items + part->edits.count; edit++)
            json_array_append_new(list, json_pack("{s:o, s:o, s:o, s:s}", "file", json_text(arena, part->file), "start",
                                                  position_json(part->before, edit->span.start), "end",
                                                  position_json(part->before, edit->span.end), "text",
                                                  text_valid(arena, edit->text)));
    return list;
}

static void add_evidence(Arena *arena, json_t *entry, const char *label, const char *text) {
    if (!json_object_get(entry, "evidence"))
        json_object_set_new(entry, "evidence", json_array());
    if (text)
        json_array_append_new(json_object_get(entry, "evidence"),
                              json_pack("{s:s, s:o}", "label", label, "text", json_text(arena, text)));
}

static json_t *failing_json(Arena *arena, const Mending *mending) {
    json_t *list = json_array();
    for (size_t i = 0; i < MIN(mending->failing.count, MOST_FAILURES); i++) {
        const Test *test = &mending->failing.items[i];
        const char *detail = test->detail ? phrase_shortened(arena, test->detail, MOST_DETAIL_CHARS) : NULL;
        json_array_append_new(list, json_pack("{s:o, s:s, s:o}", "name",
                                              json_text(arena, phrase_shortened(arena, test->name, MOST_DETAIL_CHARS)),
                                              "status", test_status_names[test->result.status], "detail",
                                              json_text(arena, detail)));
    }
    return list;
}

static Strings limits_met(Arena *arena, const Judgement *judgement) {
    static const char *const limits[TEST_STATUS_COUNT] = {
        [TEST_HUNG] = "time", [TEST_FLOODED] = "output", [TEST_GREEDY] = "memory", [TEST_FORKED] = "processes"};
    Strings met = {0};
    for (int status = TEST_HUNG; status < TEST_STATUS_COUNT; status++) {
        bool is_met = judgement->error && strstr(judgement->error, test_status_phrase((TestStatus)status));
        for (size_t i = 0; i < judgement->mending.failing.count; i++)
            is_met = is_met || judgement->mending.failing.items[i].result.status == (TestStatus)status;
        if (is_met)
            LIST_PUSH(arena, &met, limits[status]);
    }
    if (judgement->has_filled_disk)
        LIST_PUSH(arena, &met, "disk");
    return met;
}

/* In darn's own words alone, since the tests' names and all that the program prints may give a test away. */
static const char *outcome_of(Arena *arena, const Judgement *judgement) {
    if (judgement->error)
        return "the tests could not be run on it";
    return judgement->mending.is_passing ? "the tests pass" : phrase_failure(arena, &judgement->mending);
}

/* A model has seen the tests, so what it says is left out too. */
static const char *hint_of(Arena *arena, const Judgement *judgement) {
    Buf page = {.arena = arena};
    Strings met = limits_met(arena, judgement);
    page_line(&page, "darn: %s", outcome_of(arena, judgement));
    for (size_t i = 0; i < met.count; i++)
        page_field(&page, "stopped", str_format(arena, "at the limit on %s", met.items[i]));
    if (!judgement->error && !judgement->mending.is_passing) {
        Mending bare = judgement->mending;
        bare.explanation = NULL;
        report_hint(&page, &bare, MIN(judgement->level, HINT_WHY));
        report_hint_basis(&page, &bare);
    }
    return buf_str(&page).data;
}

static void add_repair(Arena *arena, json_t *entry, const Mending *mending) {
    const Proposal *repair = mending->repair;
    json_t *patch = report_json_proposal(arena, repair);
    json_object_set_new(patch, "edits", edits_json(arena, &repair->patch));
    json_object_set_new(entry, "repair", patch);
    add_evidence(arena, entry, "checked", phrase_confirmation(arena, mending));
    add_evidence(arena, entry, "beware", repair->alarm ? str_format(arena, "it adds %s", repair->alarm) : NULL);
    add_evidence(arena, entry, "or else", mending->rival ? mending->rival->summary : NULL);
    add_evidence(arena, entry, "they differ on", mending->difference ? mending->difference->input : NULL);
    add_evidence(arena, entry, "not known", PHRASE_BEYOND_THE_TESTS);
}

static const char *status_of(const Judgement *judgement) {
    if (judgement->error)
        return ENTRY_ERROR;
    if (judgement->mending.is_passing)
        return ENTRY_PASSING;
    return judgement->mending.repair ? ENTRY_REPAIRED : ENTRY_UNREPAIRED;
}

static const char *last_output(Arena *arena, const Judgement *judgement) {
    Str output = str_trim(judgement->mending.output);
    if (!judgement->error || output.len == 0)
        return NULL;
    return text_valid(arena, str_skip(output, output.len - MIN(output.len, MOST_OUTPUT_BYTES)));
}

json_t *entry_of_judgement(Arena *arena, const Judgement *judgement) {
    const Mending *mending = &judgement->mending;
    Strings met = limits_met(arena, judgement);
    json_t *entry =
        json_pack("{s:s, s:s, s:o, s:s?, s:I, s:I, s:o, s:o}", "status", status_of(judgement), "outcome",
                  outcome_of(arena, judgement), "error", json_text(arena, judgement->error), "language",
                  mending->language, "tests", (json_int_t)mending->tests, "failed", (json_int_t)mending->failing.count,
                  "failing", failing_json(arena, mending), "limits", json_texts(arena, &met));
    json_object_update_new(entry, report_json_hint(arena, mending, MIN(judgement->level, HINT_WHY)));
    json_object_set_new(entry, "hint", json_text(arena, hint_of(arena, judgement)));
    json_object_set_new(entry, "family", json_text(arena, mending->repair ? mending->repair->family : NULL));
    json_object_set_new(entry, "repair", json_null());
    add_evidence(arena, entry, "it printed", last_output(arena, judgement));
    if (mending->diagnostics.count)
        add_evidence(arena, entry, "the compiler says", mending->diagnostics.items[0].message);
    if (mending->repair && judgement->level == HINT_FIX)
        add_repair(arena, entry, mending);
    json_object_set_new(entry, "tried", json_integer((json_int_t)mending->tried));
    json_object_set_new(entry, "ms", json_integer(judgement->ms));
    json_object_set_new(entry, "notes", json_texts(arena, &mending->notes));
    json_object_update_new(entry, backdrop_json(arena, &mending->backdrop));
    return entry;
}

static void add_record_evidence(Arena *arena, json_t *entry, const Record *record, const Details *details) {
    add_evidence(arena, entry, "reason", record->reason);
    NamedTexts evidence = phrase_evidence(arena, record);
    for (size_t i = 0; i < evidence.count; i++)
        add_evidence(arena, entry, evidence.items[i].name, evidence.items[i].text);
    if (record->outcome == OUTCOME_HEALED)
        add_evidence(arena, entry, "since", phrase_calls(arena, &details->calls));
}

json_t *entry_of_record(Arena *arena, const Record *record, const Details *details) {
    const CrashSummary *crash = &record->crash;
    json_t *entry = json_pack("{s:s, s:s, s:o, s:[]}", "name", str_format(arena, "record %" PRId64, record->id),
                              "status", outcome_names[record->outcome], "outcome",
                              json_text(arena, phrase_crash(arena, crash, MOST_DETAIL_CHARS)), "places");
    if (crash->file)
        json_array_append_new(
            json_object_get(entry, "places"),
            json_pack("{s:o, s:I}", "file", json_text(arena, crash->file), "line", (json_int_t)crash->line));
    if (record_has_patch(record)) {
        const char *diff = text_valid(arena, diff_write(arena, &record->patch, DIFF_USUAL_CONTEXT));
        json_object_set_new(
            entry, "repair",
            json_pack("{s:s, s:o, s:s?, s:o}", "diff", diff, "summary", json_text(arena, record->summary), "confidence",
                      record->vouched ? NULL : level_names[record->level], "edits", edits_json(arena, &record->patch)));
    }
    add_record_evidence(arena, entry, record, details);
    json_object_update_new(entry, record->backdrop ? json_loads(record->backdrop, 0, NULL) : NULL);
    return entry;
}

bool entry_is(const json_t *entry, const char *status) {
    return strcmp(json_words_at(entry, "status"), status) == 0;
}

const char *entry_place(Arena *arena, const json_t *entry) {
    const json_t *place = json_array_get(json_object_get(entry, "places"), 0);
    return place ? str_format(arena, "%s:%ld", json_words_at(place, "file"), json_count_at(place, "line")) : "";
}

const char *entry_list(Arena *arena, const json_t *entry, const char *key) {
    Buf text = {.arena = arena};
    const json_t *list = json_object_get(entry, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_string(json_array_get(list, i)))
            buf_format(&text, "%s%s", text.len ? ", " : "", json_string_value(json_array_get(list, i)));
    return buf_str(&text).data;
}
