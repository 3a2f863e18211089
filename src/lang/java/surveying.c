/* The first run of the tests, launch by launch. */
#include "lang/java/java.h"
#include "lang/java/worker.h"
#include "lang/replies.h"
#include "probe/message.h"

bool java_describe(void *self, Arena *arena, const char *file, const Facts **out, const char **error, Error *err) {
    JavaWorker *worker = self;
    json_t *reply =
        java_ask(worker, worker->shared->leading, "describe", json_pack("{s:o}", "file", remote_text(file)), err);
    const json_t *problem = json_object_get(reply, "error");
    *out = java_read_facts(arena, reply);
    *error = problem ? str_format(arena, "%s does not compile apart from the build (line %ld: %s)", file,
                                  (long)json_integer_value(json_object_get(problem, "line")),
                                  message_text(arena, problem, "message", ""))
                     : NULL;
    json_decref(reply);
    return reply != NULL;
}

static bool survey_launch(JavaWorker *worker, Arena *arena, size_t index, Survey *out, Error *err) {
    Launch *launch = &worker->shared->launches.items[index];
    json_t *fields = json_pack("{s:b}", "all_places", worker->shared->launches.count > 1);
    json_t *reply = java_ask(worker, index, "survey", fields, err);
    if (!reply) {
        out->unfit = str_format(arena, "%s", err->text);
        return true;
    }
    launch->first_test = out->tests.count;
    bool ok = reply_read_survey(arena, reply, "", out, err);
    launch->test_count = out->tests.count - launch->first_test;
    if (json_object_get(reply, "ledger"))
        launch->ledger = remote_keep(arena, json_object_get(reply, "ledger"));
    if (json_object_get(reply, "unfit"))
        out->unfit = message_text(arena, reply, "unfit", "");
    json_decref(reply);
    return ok;
}

/* NULL if none fails. */
static const Test *choose_leading(JavaShared *shared, const Survey *survey) {
    for (size_t i = 0; i < shared->launches.count; i++) {
        const Launch *launch = &shared->launches.items[i];
        for (size_t test = launch->first_test; test < launch->first_test + launch->test_count; test++) {
            if (test_fails(survey->tests.items[test].result.status)) {
                shared->leading = i;
                return &survey->tests.items[test];
            }
        }
    }
    return NULL;
}

static bool runs_source(const TestPlan *plan) {
    for (const char *const *word = plan->command; *word; word++)
        if (language_has_file(&lang_java, *word))
            return true;
    return false;
}

/* The other workers warm up while this one runs the tests. */
static bool start_others(const JavaShared *shared, Error *err) {
    for (size_t i = 0; shared->launches.count == 1 && i < shared->early.count; i++)
        if (!java_start(shared->early.items[i], 0, err))
            return false;
    return true;
}

bool java_survey(void *self, Arena *arena, Survey *out, Error *err) {
    JavaWorker *worker = self;
    JavaShared *shared = worker->shared;
    const TestPlan *plan = worker->bench.plan;
    if (!java_scout(worker, arena, out, err) || !start_others(shared, err))
        return false;
    for (size_t i = 0; i < shared->launches.count && !out->unfit && !out->trouble; i++)
        if (!survey_launch(worker, arena, i, out, err))
            return false;
    if (out->unfit || out->trouble || out->has_no_tests)
        return true;
    out->has_no_tests = out->tests.count == 0 && !plan->cases;
    const Test *failing = choose_leading(shared, out);
    if ((failing || plan->cases) && java_is_direct(plan) && !plan->build && !runs_source(plan)) {
        out->trouble = "the command compiles nothing, so it would never see a patch";
        out->remedy = "say how to compile, as in: --build='javac -d out $(find src -name \"*.java\")'";
        return true;
    }
    const Facts *facts = NULL;
    return !failing || failing->covered.count == 0 ||
           java_describe(worker, arena, out->places.items[failing->covered.items[0]].file, &facts, &out->unfit, err);
}
