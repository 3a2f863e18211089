/* Every JVM that the user's command starts gets darn's agent, which records how the tests are launched. So a build tool
 * is asked once, needs no plugin, and may be any. */
#include "base/path.h"
#include "base/text.h"
#include "harness/plain.h"
#include "lang/java/java.h"
#include "lang/java/worker.h"
#include "probe/message.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_POSTED_FILES = 100000 };

static bool is_tool(const TestPlan *plan, const char *name, const char *wrapper) {
    return strcmp(path_base(plan->command[0]), name) == 0 || strcmp(path_base(plan->command[0]), wrapper) == 0;
}

/* A module whose tests fail would keep those of the later modules from running. */
static const char *const *scouting_command(Arena *arena, const TestPlan *plan) {
    Strings words = {0};
    for (const char *const *word = plan->command; *word; word++)
        LIST_PUSH(arena, &words, *word);
    if (is_tool(plan, "mvn", "mvnw"))
        LIST_PUSH(arena, &words, "-Dmaven.test.failure.ignore=true");
    if (is_tool(plan, "gradle", "gradlew"))
        LIST_PUSH(arena, &words, "--continue");
    LIST_PUSH(arena, &words, NULL);
    return words.items;
}

static bool run_with_agent(const JavaWorker *worker, Arena *arena, TestRun *out, Error *err) {
    const TestPlan *plan = worker->bench.plan;
    const char *jar = java_lend_jar(arena, worker, err);
    const char *options = getenv("JAVA_TOOL_OPTIONS");
    Execution execution = {.argv = scouting_command(arena, plan), .limit_ms = plan->whole_ms};
    LIST_PUSH(arena, &execution.variables,
              str_format(arena, "JAVA_TOOL_OPTIONS=%s \"-javaagent:%s=%s,%ld,%s\"", options ? options : "",
                         jar ? jar : "", java_is_direct(plan) ? "direct" : "within",
                         (long)test_hang_ms(plan, 0, plan->whole_ms), worker->bench.lane->sandbox.post));
    return jar && plain_test(arena, worker->bench.lane, &execution, out, err);
}

/* A build tool, or a script's loop, may start a JVM for each class. */
static bool merge_into(json_t *known, const json_t *record) {
    const char *main = json_string_value(json_object_get(record, "main"));
    const char *key = main ? "arguments" : "classes";
    if (!messages_agree_on(known, record, "folder") || !messages_agree_on(known, record, "class_path") ||
        (main && (!str_ends(str_from(main), ".JUnitCore") || !messages_agree_on(known, record, "main"))))
        return false;
    if (json_is_true(json_object_get(record, "was_cut")))
        json_object_set_new(known, "was_cut", json_true());
    return json_array_extend(json_object_get(known, key), json_object_get(record, key)) == 0;
}

static void read_records(const JavaWorker *worker, Arena *arena) {
    const char *post = worker->bench.lane->sandbox.post;
    FolderEntries entries;
    Error ignored;
    folder_list(arena, post, folder_never_enter, MOST_POSTED_FILES, &entries, &ignored);
    json_t *records = json_array();
    for (const FolderEntry *entry = entries.items; entry < entries.items + entries.count; entry++) {
        if (!str_ends(str_from(entry->name), ".json"))
            continue;
        Str text = lane_read(arena, path_join(arena, post, entry->name));
        json_t *record = json_loadb(text.data, text.len, 0, NULL);
        bool is_known = !json_is_string(json_object_get(record, "java"));
        for (size_t i = 0; !is_known && i < json_array_size(records); i++)
            is_known = merge_into(json_array_get(records, i), record);
        if (!is_known)
            json_array_append(records, record);
        json_decref(record);
    }
    for (size_t i = 0; i < json_array_size(records); i++)
        LIST_PUSH(arena, &worker->shared->launches, (Launch){.record = remote_keep(arena, json_array_get(records, i))});
    json_decref(records);
}

static bool lacks_downloads(Str output) {
    static const char *const complaints[] = {"Could not transfer artifact",    "could not be resolved",
                                             "Could not resolve dependencies", "in offline mode",
                                             "Could not resolve all",          "Could not create local repository"};
    for (size_t i = 0; i < COUNT(complaints); i++)
        if (str_contains(output, str_from(complaints[i])))
            return true;
    return false;
}

static void explain_no_launch(const TestPlan *plan, const Executed *executed, Survey *survey) {
    bool has_failed = ending_status(&executed->ending) != TEST_PASSED;
    survey->output = executed->output;
    if (has_failed && lacks_downloads(executed->output)) {
        survey->trouble = "no test was run: the build needs downloads, which it cannot make in the sandbox";
        survey->remedy = "run the command once yourself, and then darn again";
    } else if (!has_failed && !plan->cases && (is_tool(plan, "mvn", "mvnw") || is_tool(plan, "gradle", "gradlew")) &&
               survey->tests_seen == 0) {
        survey->has_no_tests = true;
    } else {
        survey->unfit = has_failed && survey->tests_seen == 0 ? "" : "the command starts no JUnit that darn can reach";
    }
}

bool java_scout(JavaWorker *worker, Arena *arena, Survey *survey, Error *err) {
    JavaShared *shared = worker->shared;
    const Lane *lane = worker->bench.lane;
    shared->jar = java_runtime_jar(arena, &worker->bench, err);
    if (!shared->jar) {
        survey->unfit = str_format(arena, "%s", err->text);
        return true;
    }
    TestRun run = {0};
    if (!plain_build(arena, lane, (Strings){0}, &run.executed, err))
        return false;
    if (ending_status(&run.executed.ending) != TEST_PASSED) {
        survey->unfit = "";
        return true;
    }
    if (!run_with_agent(worker, arena, &run, err))
        return false;
    for (size_t i = 0; i < run.reports.count; i++)
        LIST_PUSH(arena, &shared->reported, text_valid(arena, run.reports.items[i].name));
    read_records(worker, arena);
    if (shared->launches.count == 0) {
        survey->tests_seen = run.reports.count;
        explain_no_launch(worker->bench.plan, &run.executed, survey);
        return true;
    }
    worker->is_built = true;
    shared->scouted_lane = str_format(arena, "%s/", lane->folder);
    return lane_keep(arena, lane, &shared->built, err);
}
