/* Running code that may show the bug: the report's own example, or a test that the model writes. */
#include "base/interrupt.h"
#include "base/text.h"
#include "issue/dossier.h"
#include "issue/relevance.h"
#include "model/consult.h"

#include <math.h>

enum { TESTS_ASKED_FOR = 3, MOST_DETAIL_BYTES = 200 };
static const double CALLER_DISCOUNT = 0.3;

static void add_spot(Dossier *dossier, SpotKind kind, const char *file, long line, double weight) {
    const Entry *entry = index_entry(&dossier->out->index, file);
    const Element *element = entry ? element_at(entry, line) : NULL;
    bool is_mere_import =
        element && kind == SPOT_COVERED && (element->kind != ELEMENT_FUNCTION || line <= element->head_line);
    if (element && !is_mere_import)
        LIST_PUSH(dossier->arena, &dossier->query.spots, (QuerySpot){kind, entry, element, line, weight});
}

static void add_spots(Dossier *dossier, const Evidence *evidence) {
    for (size_t i = 0; i < evidence->frames.count; i++)
        add_spot(dossier, SPOT_POINTED, evidence->frames.items[i].file, evidence->frames.items[i].line,
                 pow(CALLER_DISCOUNT, (double)i));
    for (size_t i = 0; i < evidence->spectrum.lines.count; i++)
        add_spot(dossier, SPOT_COVERED, evidence->spectrum.lines.items[i].file, evidence->spectrum.lines.items[i].line,
                 1);
}

/* False if it could not be run. */
static bool try_out(Dossier *dossier, Reproduction *program, ReproducedBy by, ExampleRun *attempt, Error *err) {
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
    const char *objection =
        relevance_objection(&dossier->out->index, dossier->report.text, attempt, by == REPRODUCED_BY_MODEL);
    if (!test_fails(attempt->status) && !attempt->is_broken) {
        dossier_note(dossier, "%s runs to its end, so it cannot tell whether a patch mends the bug", whose);
    } else if (objection) {
        dossier_note(dossier, "%s fails (%s), but %s", whose, program->failure, objection);
    } else {
        program->by = by;
        program->has_own_check = relevance_is_own_check(&dossier->out->index, attempt);
        dossier->reproduction = *program;
    }
    return true;
}

bool snippets_run(Dossier *dossier, Error *err) {
    Reproduction program;
    ExampleRun attempt;
    if (!example_of_report(dossier, &program)) {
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
        try_out(dossier, &program, REPRODUCED_BY_MODEL, &(ExampleRun){0}, &ignored);
    }
    if (answers.texts.count && !tried.count && !dossier->model->settings->is_dry_run)
        model_note(dossier->model, "it wrote no test that could be run");
}
