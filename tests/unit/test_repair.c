#include "support.h"

#include "base/clock.h"
#include "live/policy.h"
#include "repair/rank.h"
#include "repair/repair.h"

#include <string.h>
#include <unistd.h>

/* A scripted search. A patch is one letter: capitals pass, and later letters have higher priors. */
typedef struct {
    const char *name;
    const char *first, *second; /* what each generator proposes */
    const char *refused;        /* what the taker will not have */
    int batches_in_budget;      /* 0 for no limit */
    const char *judged;         /* the batches that the judge must get */
    const char *winner;
} Script;

static const Script *script;
static Buf judged;
static Search search;

static bool propose_letters(const char *letters, Candidates *out) {
    for (; *letters; letters++) {
        const char *text = str_format(arena, "%c", *letters);
        Candidate candidate = {.family = "test", .summary = text, .prior = (*letters & 0x1F) / 32.0};
        patch_add_change(arena, &candidate.patch, *letters == 'T' ? "test_f.py" : "f", str_from(""), str_from(text));
        LIST_PUSH(arena, out, candidate);
    }
    return true;
}

static bool propose_first(Arena *keep, const Task *task, const Round *round, Candidates *out, Error *err) {
    (void)keep, (void)task, (void)round;
    return script->first ? propose_letters(script->first, out) : error_set(err, "broken");
}

static bool propose_second(Arena *keep, const Task *task, const Round *round, Candidates *out, Error *err) {
    (void)keep, (void)task, (void)round, (void)err;
    return propose_letters(script->second, out);
}

static bool judge(void *self, Arena *keep, const Batch *batch, Error *err) {
    (void)keep, (void)err;
    for (size_t i = 0; i < batch->count; i++) {
        buf_add_text(&judged, batch->candidates[i].summary);
        batch->verdicts[i].outcome = batch->candidates[i].summary[0] <= 'Z' ? CHECK_PASSED : CHECK_FAILED;
    }
    buf_add_char(&judged, '|');
    if (++*(int *)self == script->batches_in_budget)
        search.deadline = clock_now_ms();
    return true;
}

static bool offer(void *self, Arena *keep, Trial *trial, Error *err) {
    (void)self, (void)keep, (void)err;
    if (trial->verdict.outcome != CHECK_PASSED || strstr(script->refused, trial->candidate.summary))
        trial->refusal = "no";
    return true;
}

TEST(the_loop) {
    static const Script scripts[] = {
        {"batches go by prior", "aBc", "", "", 0, "cB|a|", "B"},
        {"a winner spares the dearer generator", "A", "Z", "", 0, "A|", "A"},
        {"no patch is judged twice", "aab", "bC", "", 0, "b|a|C|", "C"},
        {"a refusal lets the next have its turn", "BC", "", "C", 0, "CB|", "B"},
        {"or the next generator", "A", "B", "A", 0, "A|B|", "B"},
        {"the budget ends the judging", "AbcD", "Z", "", 1, "Dc|", "D"},
        {"a sure patch spares the weak ones", "YA", "", "", 0, "Y|", "Y"},
        {"but not a close rival", "YX", "", "", 0, "YX|", "Y"},
        {"a test is never patched", "T", "", "", 0, "", ""},
        {"a broken generator is passed over", NULL, "A", "", 0, "A|", "A"},
    };
    static const Generator first = {.name = "first", .propose = propose_first};
    static const Generator lacking_evidence = {.name = "third", .needs = EVIDENCE_FRAMES};
    static const Generator second = {.name = "second", .propose = propose_second};
    const Generator *generators[] = {&first, &lacking_evidence, &second};
    put_file("f", "");
    put_file("test_f.py", "");
    for (script = scripts; script < scripts + COUNT(scripts); script++) {
        Strings notes = {0};
        int batches = 0;
        Task task = {.project = &(Project){.root = scratch}, .evidence = &(Evidence){0}, .notes = &notes};
        search = (Search){.task = &task,
                          .generators = {generators, COUNT(generators), 0},
                          .judge = {.self = &batches, .batch_size = 2, .judge = judge},
                          .taker = {.offer = offer},
                          .deadline = CLOCK_NEVER,
                          .pace = &pace_first_sure};
        judged = (Buf){.arena = arena};
        Findings findings;
        Error err;
        check_ok(script->name, repair_search(arena, &search, &findings, &err), &err);
        check_text(script->name, buf_str(&judged), script->judged);
        check_text(script->name, str_from(findings.winner ? findings.winner->candidate.summary : ""), script->winner);
        assert_int_equal(findings.out_of_time, script->batches_in_budget > 0);
        assert_int_equal(notes.count, script->first == NULL);
    }
    search = (Search){0};
}

typedef struct {
    const char *family; /* also its name */
    double prior;
    Check outcome;
    const char *behaviour;
} Entry;

static Trials ranked(const Entry *entries, size_t count) {
    Trials trials = {0};
    for (size_t i = 0; i < count && entries[i].family; i++) {
        Trial *trial = ARENA_NEW(arena, Trial, 1);
        *trial =
            (Trial){.candidate = {.family = entries[i].family, .prior = entries[i].prior}, .judged = true, .order = i};
        trial->verdict = (Verdict){.outcome = entries[i].outcome, .behaviour = entries[i].behaviour};
        LIST_PUSH(arena, &trials, trial);
    }
    rank_trials(&trials);
    return trials;
}

TEST(ranking_and_confidence) {
    static const struct {
        const char *name;
        Entry entries[3];
        const char *best;
        Level level;
        size_t distinct;
    } rows[] = {
        {"a strong prior alone", {{"a", .8, CHECK_PASSED, "x"}}, "a", LEVEL_SURE, 1},
        {"a weak prior alone", {{"a", .2, CHECK_PASSED, "x"}}, "a", LEVEL_ANY, 1},
        {"a close rival", {{"b", .7, CHECK_PASSED, "y"}, {"a", .8, CHECK_PASSED, "x"}}, "a", LEVEL_LIKELY, 2},
        {"a failed rival", {{"b", .9, CHECK_FAILED, "y"}, {"a", .8, CHECK_PASSED, "x"}}, "a", LEVEL_SURE, 1},
        {"a rival not known", {{"b", .7, CHECK_UNKNOWN, NULL}, {"a", .8, CHECK_PASSED, "x"}}, "a", LEVEL_LIKELY, 1},
        {"two families agree", {{"a", .55, CHECK_PASSED, "x"}, {"b", .5, CHECK_PASSED, "x"}}, "a", LEVEL_SURE, 1},
        {"one agrees with itself", {{"a", .55, CHECK_PASSED, "x"}, {"a", .5, CHECK_PASSED, "x"}}, "a", LEVEL_LIKELY, 1},
        {"no digest is no agreement",
         {{"a", .7, CHECK_PASSED, NULL}, {"b", .7, CHECK_PASSED, NULL}},
         "a",
         LEVEL_LIKELY,
         2},
        {"agreement beats a prior",
         {{"c", .52, CHECK_PASSED, "y"}, {"a", .5, CHECK_PASSED, "x"}, {"b", .4, CHECK_PASSED, "x"}},
         "a",
         LEVEL_LIKELY,
         2},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        Trials trials = ranked(rows[i].entries, COUNT(rows[i].entries));
        check_text(rows[i].name, str_from(trials.items[0]->candidate.family), rows[i].best);
        check_text(rows[i].name, str_from(level_names[trials.items[0]->level]), level_names[rows[i].level]);
        assert_int_equal(rank_distinct(arena, &trials, 3).count, rows[i].distinct);
    }
}

TEST(what_is_enough_to_go_on) {
    static const Counterexample example = {"f(1)", "2", "3"};
    static const struct {
        bool vouched;
        Level level;
        Verdict verdict;
        const char *objection;
    } rows[] = {
        {true, LEVEL_ANY, {.exact = true, .rehearsal = CHECK_FAILED}, "none"},
        {true, LEVEL_ANY, {.outcome = CHECK_PASSED, .resume = "it printed"}, "cannot go on exactly: it printed"},
        {true, LEVEL_ANY, {.outcome = CHECK_FAILED, .exact = true}, "still fails"},
        {true, LEVEL_ANY, {.exact = true, .counterexample = &example}, "f(1) gave 2, and would give 3"},
        {false, LEVEL_SURE, {.outcome = CHECK_PASSED, .exact = true, .reached = 1}, "none"},
        {false, LEVEL_SURE, {.exact = true, .reached = 1}, "could not be replayed"},
        {false, LEVEL_SURE, {.outcome = CHECK_PASSED, .exact = true, .compared = 9}, "no working input ran the edit"},
        {false,
         LEVEL_SURE,
         {.outcome = CHECK_PASSED, .exact = true, .reached = 1, .rehearsal = CHECK_FAILED},
         "ran ahead"},
        {false, LEVEL_LIKELY, {.outcome = CHECK_PASSED, .exact = true, .reached = 1}, "confidence is 'likely'"},
    };
    Settings settings = settings_default();
    for (size_t i = 0; i < COUNT(rows); i++) {
        Trial trial = {.candidate.vouched = rows[i].vouched, .level = rows[i].level, .verdict = rows[i].verdict};
        const char *objection = policy_objection(arena, &settings, &trial);
        check_contains(rows[i].objection, objection ? objection : "none", rows[i].objection);
    }
}

TEST(patches_with_one_idea_are_not_rivals) {
    static const Entry entries[] = {{"a", .7, CHECK_PASSED, "x"}, {"b", .7, CHECK_PASSED, "y"}};
    Trials trials = ranked(entries, COUNT(entries));
    assert_int_equal(trials.items[0]->level, LEVEL_LIKELY);
    trials.items[0]->candidate.idea = trials.items[1]->candidate.idea = "null: 0";
    rank_trials(&trials);
    assert_int_equal(trials.items[0]->level, LEVEL_SURE);
}

TEST(a_confined_patch_needs_no_working_input) {
    Settings settings = settings_default();
    Trial trial = {
        .candidate.confined = true, .level = LEVEL_SURE, .verdict = {.outcome = CHECK_PASSED, .exact = true}};
    assert_null(policy_objection(arena, &settings, &trial));
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(the_loop), CASE(ranking_and_confidence), CASE(what_is_enough_to_go_on),
                                       CASE(patches_with_one_idea_are_not_rivals),
                                       CASE(a_confined_patch_needs_no_working_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
