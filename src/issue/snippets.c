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

/* Of the languages that can make one, that with most sources: stray output often passes for a helper script's. */
static bool find_example(Dossier *dossier, Reproduction *out) {
    const Languages *languages = &dossier->settings->parts->languages;
    size_t most_sources = 0;
    for (size_t i = 0; i < languages->count; i++) {
        const Desk *desk = dossier_desk(dossier, languages->items[i]);
        Reproduction program;
        if (desk->plan.sources.count > most_sources &&
            example_in(dossier, desk, &dossier->report.blocks, false, &program)) {
            most_sources = desk->plan.sources.count;
            *out = program;
        }
    }
    if (most_sources)
        return true;
    *out = (Reproduction){0};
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

static const char *thrown_by(const Attempt *attempt) {
    return attempt->evidence.exception ? attempt->evidence.exception->type : attempt->evidence.thrown;
}

static bool is_error_type(Str word) {
    return (str_ends(word, "Error") && !str_is(word, "Error")) ||
           (str_ends(word, "Exception") && !str_is(word, "Exception"));
}

/* A report that names no exception vouches for its own example's, but not for one from a test that misuses the code. */
static bool is_reported(const Dossier *dossier, const char *thrown, bool is_test) {
    bool names_any = false;
    Str rest = str_from(dossier->report.text);
    for (Str word = next_identifier(&rest); word.len; word = next_identifier(&rest)) {
        if (str_equal(word, name_without_owner(thrown)))
            return true;
        names_any = names_any || is_error_type(word);
    }
    return !names_any && !is_test;
}

static bool is_assertion(const Attempt *attempt) {
    return strstr(attempt->detail, "AssertionError") || strstr(attempt->detail, "Assertion `");
}

static bool runs_sources(const Dossier *dossier, const Spectrum *spectrum) {
    for (size_t i = 0; i < spectrum->lines.count; i++)
        if (index_entry(&dossier->out->index, spectrum->lines.items[i].file))
            return true;
    return false;
}

/* Why a program that fails shows nothing of the bug, or NULL. */
static const char *objection_to(const Dossier *dossier, const Attempt *attempt, bool is_test) {
    const char *thrown = thrown_by(attempt);
    if (attempt->is_broken)
        return "it cannot be built or loaded";
    if (attempt->status > TEST_CRASHED && !is_test)
        return "it has to be stopped";
    if (has_frame_in_sources(dossier, &attempt->evidence))
        return !thrown || is_reported(dossier, thrown, is_test) ? NULL : "that is not the error in the report";
    bool has_raised = thrown || strstr(attempt->detail, "Error:");
    bool fails_plainly = !has_raised && (is_test || attempt->status == TEST_CRASHED);
    bool is_telling = (is_assertion(attempt) || fails_plainly) && runs_sources(dossier, &attempt->evidence.spectrum);
    return is_telling ? NULL : "that is not in the project's code";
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
    if (dossier->report.blocks.count && !dossier->issue->runs_snippets) {
        dossier_note(dossier,
                     "the model was asked for no test, since it would copy the report's code; see --run-snippets");
        return;
    }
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
