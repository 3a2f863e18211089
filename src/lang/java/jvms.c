/* A worker has a JVM for each launch, with that launch's folder, variables and class path, and starts it when it is
 * needed. */
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "lang/java/worker.h"
#include "lang/replies.h"

#include <inttypes.h>

enum { MOST_RUNNING = 3, HEAP_DIVISOR = 4, WHOLE_RUNS_IN_A_REQUEST = 3 };

/* A quick start matters more than peak speed, and the classes were verified when they were compiled. */
static const char *const tuning[] = {"-XX:+IgnoreUnrecognizedVMOptions",
                                     "-XX:TieredStopAtLevel=1",
                                     "-XX:+UseSerialGC",
                                     "-XX:NewSize=96m",
                                     "-XX:ReservedCodeCacheSize=200m",
                                     "-XX:-UsePerfData",
                                     "-XX:-DontCompileHugeMethods",
                                     "-XX:-OmitStackTraceInFastThrow",
                                     "-XX:+UnlockDiagnosticVMOptions",
                                     "-XX:-BytecodeVerificationRemote"};

/* Those of the user's options that change what code does. */
static bool is_kept_option(Str option) {
    static const char *const kept[] = {"-D",   "-ea",         "-da",           "-enable",   "-disable",
                                       "-Xss", "--add-opens", "--add-exports", "--enable-", "-javaagent:"};
    static const char *const dropped[] = {"darn.jar", "jacoco", "-Djava.security.manager", "-Djava.class.path"};
    for (size_t i = 0; i < COUNT(dropped); i++)
        if (str_contains(option, str_from(dropped[i])))
            return false;
    for (size_t i = 0; i < COUNT(kept); i++)
        if (str_starts(option, kept[i]))
            return true;
    return false;
}

const char *java_lend_jar(Arena *arena, const JavaWorker *worker, Error *err) {
    const char *post = worker->bench.lane->sandbox.post;
    const char *jar = path_join(arena, post, "darn.jar");
    Str bytes;
    bool ok = path_exists(jar) || (file_read(arena, worker->shared->jar, &bytes, err) &&
                                   folder_put_file(arena, post, "darn.jar", bytes, err));
    return ok ? jar : NULL;
}

static Execution execution_of(Arena *arena, const JavaWorker *worker, const json_t *record, const char *jar) {
    Strings words = {0};
    LIST_PUSH(arena, &words, json_string_value(json_object_get(record, "java")));
    for (size_t i = 0; i < COUNT(tuning); i++)
        LIST_PUSH(arena, &words, tuning[i]);
    LIST_PUSH(arena, &words,
              str_format(arena, "-Xmx%" PRId64 "k", worker->bench.lane->sandbox.memory_bytes / HEAP_DIVISOR >> 10));
    if (json_object_get(json_object_get(record, "properties"), "surefire.test.class.path"))
        LIST_PUSH(arena, &words, "-ea"); /* Surefire turns assertions on by itself */
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach(json_object_get(record, "options"), i, item) {
        if (json_is_string(item) && is_kept_option(str_from(json_string_value(item))))
            LIST_PUSH(arena, &words, json_string_value(item));
    }
    const char *last[] = {"-cp", jar, "darn_runtime.Worker", NULL};
    for (i = 0; i < COUNT(last); i++)
        LIST_PUSH(arena, &words, last[i]);
    Execution execution = {.argv = words.items, .folder = json_string_value(json_object_get(record, "folder"))};
    json_array_foreach(json_object_get(record, "variables"), i, item) {
        if (json_is_string(item) && !str_starts(str_from(json_string_value(item)), "JAVA_TOOL_OPTIONS="))
            LIST_PUSH(arena, &execution.variables, json_string_value(item));
    }
    return execution;
}

/* Without namespaces each lane has the project at a path of its own. */
static json_t *record_for_lane(Arena *arena, const JavaWorker *worker, size_t launch) {
    Str record = str_replace_all(arena, str_from(worker->shared->launches.items[launch].record),
                                 str_from(worker->shared->scouted_lane),
                                 str_from(str_format(arena, "%s/", worker->bench.lane->folder)));
    return json_loadb(record.data, record.len, 0, NULL);
}

void java_stop(Jvm *jvm) {
    remote_stop(&jvm->remote);
    jvm->is_running = jvm->has_patches = jvm->has_ledger = false;
}

static void make_room(JavaWorker *worker) {
    size_t running = 0;
    for (size_t i = 0; i < worker->shared->launches.count; i++) {
        running += worker->jvms[i].is_running && i != worker->shared->leading;
        if (running >= MOST_RUNNING - 1 && i != worker->shared->leading)
            java_stop(&worker->jvms[i]);
    }
}

bool java_start(JavaWorker *worker, size_t launch, Error *err) {
    const JavaShared *shared = worker->shared;
    if (!worker->jvms)
        worker->jvms = ARENA_NEW(worker->arena, Jvm, shared->launches.count);
    Jvm *jvm = &worker->jvms[launch];
    if (jvm->is_running)
        return true;
    if (!worker->is_built && !lane_restore(worker->bench.lane, shared->built, err))
        return false;
    worker->is_built = true;
    make_room(worker);

    Arena scratch = {0};
    const char *jar = java_lend_jar(&scratch, worker, err);
    json_t *record = record_for_lane(&scratch, worker, launch);
    json_t *reported = json_array();
    for (size_t i = 0; i < shared->reported.count; i++)
        json_array_append_new(reported, json_string(shared->reported.items[i]));
    Execution execution = execution_of(&scratch, worker, record, jar);
    json_t *fields = json_pack("{s:o, s:o}", "launch", record, "reported", reported);
    jvm->remote =
        (Remote){.bench = worker->bench, .language = "Java", .absence = "darn's runtime does not start in this JVM"};
    jvm->is_running = jar && remote_start(&jvm->remote, &execution, CHANNEL_AS_INPUT, json_incref(fields), err);
    json_decref(fields);
    arena_release(&scratch);
    return jvm->is_running;
}

json_t *java_ask(JavaWorker *worker, size_t launch, const char *type, json_t *fields, Error *err) {
    if (!java_start(worker, launch, err)) {
        json_decref(fields);
        return NULL;
    }
    int64_t deadline = clock_now_ms() + worker->bench.plan->whole_ms * WHOLE_RUNS_IN_A_REQUEST;
    json_t *reply = remote_ask(&worker->jvms[launch].remote, type, fields, deadline, err);
    if (!reply || json_is_true(json_object_get(reply, "is_spent")))
        java_stop(&worker->jvms[launch]);
    return reply;
}

bool java_supply(JavaWorker *worker, size_t launch, Arena *arena, Loading *out, Error *err) {
    if (!java_start(worker, launch, err))
        return false;
    Jvm *jvm = &worker->jvms[launch];
    if (jvm->has_patches && !out)
        return true;
    json_t *fields = json_pack("{s:o}", "patches", worker->patches ? json_incref(worker->patches) : json_array());
    const char *ledger = worker->shared->launches.items[launch].ledger;
    if (ledger && !jvm->has_ledger)
        json_object_set_new(fields, "ledger", json_loads(ledger, JSON_ALLOW_NUL, NULL));
    jvm->has_ledger = ledger != NULL;
    json_t *reply = java_ask(worker, launch, "load", fields, err);
    reply_read_loadings(arena, reply, out, out ? json_array_size(worker->patches) : 0);
    jvm->has_patches = reply != NULL;
    json_decref(reply);
    return jvm->has_patches;
}
