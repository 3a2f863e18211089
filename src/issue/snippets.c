/* Code that may show the bug: the report's own example, or a test that the model writes. */
#include "base/interrupt.h"
#include "base/text.h"
#include "issue/attempt.h"
#include "issue/dossier.h"
#include "model/consult.h"

#include <math.h>
#include <string.h>

enum { TESTS_ASKED_FOR = 3, MOST_DETAIL_BYTES = 200 };
static const double CALLER_DISCOUNT = 0.3;

/* One without the shell's own syntax is run directly, so that a language's runner knows it. */
static Strings words_of(Arena *arena, Str script) {
    Strings words = {0};
    if (strpbrk(script.data, "\n|&;<>()$`\\\"'*?#~=")) {
        for (const char *const *word = shell_command(arena, script.data); *word; word++)
            LIST_PUSH(arena, &words, *word);
        return words;
    }
    while (script.len) {
        Str word = str_cut(&script, ' ');
        if (word.len)
            LIST_PUSH(arena, &words, str_copy(arena, word).data);
    }
    return words;
}

static bool shell_example(Arena *arena, const TestPlan *plan, const CodeBlocks *blocks, Example *out) {
    static const char *const labels[] = {"sh", "bash", "shell", "console", NULL};
    Buf script = {.arena = arena};
    for (const CodeBlock *block = blocks->items; block < blocks->items + blocks->count; block++) {
        bool has_prompts = str_starts(block->text, "$ ") || str_contains(block->text, str_from("\n$ "));
        for (Str rest = block->text; block_may_be(block, labels) && rest.len;) {
            Str line = str_cut(&rest, '\n');
            if (has_prompts ? str_starts(line, "$ ") : str_ends(block->label, "sh"))
                buf_format(&script, "%s\n", str_copy(arena, str_skip(line, has_prompts ? strlen("$ ") : 0)).data);
        }
    }
    Str code = str_copy(arena, str_trim(buf_str(&script)));
    *out = (Example){.code = code, .build = plan->build, .command = words_of(arena, code)};
    return code.len > 0;
}

static bool example_in(Dossier *dossier, const Desk *desk, const CodeBlocks *blocks, bool is_test, Reproduction *out) {
    const Language *language = desk->task.language;
    *out = (Reproduction){0};
    LIST_PUSH(dossier->arena, &out->languages, language);
    return desk->plan.sources.count && language->example(dossier->arena, &desk->plan, blocks, is_test, &out->example);
}

static bool find_example(Dossier *dossier, Reproduction *out) {
    const Languages *languages = &dossier->settings->parts->languages;
    for (size_t i = 0; i < languages->count; i++)
        if (example_in(dossier, dossier_desk(dossier, languages->items[i]), &dossier->report.blocks, false, out))
            return true;
    out->languages = *languages;
    return shell_example(dossier->arena, &dossier->settings->suite.plan, &dossier->report.blocks, &out->example);
}

static void add_spot(Dossier *dossier, SpotKind kind, const char *file, long line, double weight) {
    const Entry *entry = index_entry(&dossier->out->index, file);
    const Element *element = entry ? element_at(entry, line) : NULL;
    bool is_mere_import =
        element && kind == SPOT_COVERED && (element->kind != ELEMENT_FUNCTION || line <= element->head_line);
    if (element && !is_mere_import)
        LIST_PUSH(dossier->arena, &dossier->query.spots, (Spot){kind, entry, element, line, weight});
}

static void add_spots(Dossier *dossier, const Evidence *evidence) {
    for (size_t i = 0; i < evidence->frames.count; i++)
        add_spot(dossier, SPOT_POINTED, evidence->frames.items[i].file, evidence->frames.items[i].line,
                 pow(CALLER_DISCOUNT, (double)i));
    for (size_t i = 0; i < evidence->spectrum.lines.count; i++)
        add_spot(dossier, SPOT_COVERED, evidence->spectrum.lines.items[i].file, evidence->spectrum.lines.items[i].line,
                 1);
}

static bool has_frame_in_sources(const Dossier *dossier, const Evidence *evidence) {
    for (size_t i = 0; i < evidence->frames.count; i++)
        if (index_entry(&dossier->out->index, evidence->frames.items[i].file))
            return true;
    return false;
}

/* True too if the report names no exception. */
static bool is_reported(const Dossier *dossier, const Attempt *attempt) {
    const char *thrown = attempt->evidence.exception ? attempt->evidence.exception->type : attempt->evidence.thrown;
    bool names_any = false;
    Str rest = str_from(dossier->report.text);
    for (Str word = next_identifier(&rest); thrown && word.len; word = next_identifier(&rest)) {
        bool is_type = (str_ends(word, "Error") && !str_is(word, "Error")) ||
                       (str_ends(word, "Exception") && !str_is(word, "Exception"));
        if (str_equal(word, name_without_owner(thrown)))
            return true;
        names_any = names_any || is_type;
    }
    return !names_any;
}

static bool is_assertion(const Attempt *attempt) {
    return strstr(attempt->detail, "AssertionError") || strstr(attempt->detail, "Assertion `");
}

/* Why a program that fails shows nothing of the bug, or NULL. */
static const char *objection_to(const Dossier *dossier, const Attempt *attempt, bool is_test) {
    const Evidence *evidence = &attempt->evidence;
    if (attempt->is_broken)
        return "it cannot be built or loaded";
    if (attempt->status > TEST_CRASHED && !is_test)
        return "it has to be stopped";
    if (has_frame_in_sources(dossier, evidence))
        return is_reported(dossier, attempt) ? NULL : "that is not the error in the report";
    bool has_raised = evidence->exception || evidence->thrown || strstr(attempt->detail, "Error:");
    bool says_so =
        is_assertion(attempt) || (is_test && !has_raised) || (!has_raised && attempt->status == TEST_CRASHED);
    bool runs_sources = false;
    for (const Covered *line = evidence->spectrum.lines.items;
         line < evidence->spectrum.lines.items + evidence->spectrum.lines.count; line++)
        runs_sources = runs_sources || index_entry(&dossier->out->index, line->file);
    return says_so && runs_sources ? NULL : "that is not in the project's code";
}

/* False if it could not be run. */
static bool try_out(Dossier *dossier, Reproduction *program, ReproducedBy by, Attempt *attempt, Error *err) {
    Arena *arena = dossier->arena;
    const char *whose = by == REPRODUCED_BY_MODEL ? "a test that the model wrote" : "the report's example";
    SuiteSettings settings = attempt_settings(arena, &dossier->settings->suite, &program->example);
    dossier_tell(dossier, by == REPRODUCED_BY_MODEL ? "running the model's test" : "running the report's example");
    if (!attempt_run(arena, &settings, &program->languages, attempt, err)) {
        dossier_note(dossier, "%s was not run: %s", whose, err->text);
        return false;
    }
    Str detail = str_from(attempt->detail);
    program->failure = text_printable(arena, str_slice(detail, 0, MIN(detail.len, MOST_DETAIL_BYTES)));
    const char *objection = objection_to(dossier, attempt, by == REPRODUCED_BY_MODEL);
    if (!test_fails(attempt->status) && !attempt->is_broken) {
        dossier_note(dossier, "%s runs to its end, so it cannot tell whether a patch mends the bug", whose);
    } else if (objection) {
        dossier_note(dossier, "%s fails (%s), but %s", whose, program->failure, objection);
    } else {
        program->by = by;
        program->has_own_check = is_assertion(attempt) && !has_frame_in_sources(dossier, &attempt->evidence);
        dossier->reproduction = *program;
    }
    return true;
}

bool snippets_run(Dossier *dossier, Error *err) {
    Reproduction program;
    Attempt attempt;
    if (!find_example(dossier, &program)) {
        dossier_note(dossier, "the report has no example that darn knows how to run");
    } else if (try_out(dossier, &program, REPRODUCED_BY_EXAMPLE, &attempt, err)) {
        SuiteSettings settings = attempt_settings(dossier->arena, &dossier->settings->suite, &program.example);
        if (!test_fails(attempt.status) && !attempt_cover(dossier->arena, &settings, &program.languages, &attempt, err))
            dossier_note(dossier, "what the example runs is not known: %s", err->text);
        add_spots(dossier, &attempt.evidence);
    }
    return !interrupt_is_pending() || error_set(err, "interrupted");
}

void snippets_ask_for_test(Dossier *dossier, Desk *desk) {
    Arena *arena = dossier->arena;
    Suspects suspects = dossier_suspects(dossier, desk, &dossier->out->ranking.elements);
    Question question = {.prompt = "reproduce", .samples = TESTS_ASKED_FOR};
    LIST_PUSH(arena, &question.fillings, (NamedText){"question", desk->task.language->example_form});
    Answers answers = consult(&desk->task, &suspects, &question);
    Strings tried = {0};
    for (size_t i = 0; i < answers.texts.count && !dossier->reproduction.by && !interrupt_is_pending(); i++) {
        Report reply;
        Reproduction program;
        Error ignored;
        if (!report_parse(arena, str_from(answers.texts.items[i]), &reply, &ignored))
            continue;
        reply.blocks.count = MIN(reply.blocks.count, 1); /* a later one may be a fix, or what the test prints */
        if (!example_in(dossier, desk, &reply.blocks, true, &program) ||
            strings_contain(&tried, program.example.code.data))
            continue;
        LIST_PUSH(arena, &tried, program.example.code.data);
        try_out(dossier, &program, REPRODUCED_BY_MODEL, &(Attempt){0}, &ignored);
    }
    if (answers.texts.count && !tried.count && !dossier->model->settings->is_dry_run)
        model_note(dossier->model, "it wrote no test that could be run");
}
