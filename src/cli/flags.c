#include "cli/flags.h"

#include "base/path.h"
#include "cli/batch_flags.h"
#include "cli/issue_flags.h"
#include "cli/model_flags.h"
#include "cli/registry.h"
#include "cli/test_flags.h"
#include "cli/trace_flags.h"
#include "cli/train_flags.h"
#include "cli/values.h"
#include "live/launch.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COUNT = 1000000, MAX_STATUS = 255 };

static Strings generator_names(Arena *arena, bool only_usual) {
    const Generators *generators = &registry_parts()->generators;
    Strings names = {0};
    for (size_t i = 0; i < generators->count; i++)
        if (!only_usual || !generators->items[i]->only_by_name)
            LIST_PUSH(arena, &names, generators->items[i]->name);
    return names;
}

Options flags_default_options(Arena *arena) {
    Options options = {.settings = settings_default(), .trace = trace_flags_default(), .hint = HINT_FIX};
    options.settings.generators = generator_names(arena, true);
    options.tests = test_flags_default(arena);
    options.batch.shard.count = 1;
    return options;
}

bool flags_has(const Options *options, const char *name) {
    for (size_t i = 0; i < options->given.count; i++)
        if (strcmp(options->given.items[i].name, name) == 0)
            return true;
    return false;
}

int64_t flags_budget_ms(const Options *options, int64_t usual_ms) {
    if (flags_has(options, "budget"))
        return options->settings.budget_ms;
    return options->settings.model.spec ? MODEL_USUAL_BUDGET_MS : usual_ms;
}

bool flags_read_candidates(Arena *arena, Options *options, Error *err) {
    for (size_t i = 0; i < options->candidates.count; i++)
        if (!launch_add_candidate(arena, &options->settings, options->here, options->candidates.items[i], err))
            return false;
    return true;
}

static bool set_generators(Arena *arena, Options *options, const char *value, Error *err) {
    Strings known = generator_names(arena, false);
    LIST_PUSH(arena, &known, "none");
    Strings *chosen = &options->settings.generators;
    *chosen = (Strings){0};
    LIST_PUSH(arena, chosen, registry_given_generator());
    if (!read_choices(arena, &known, strcmp(value, "none") == 0 ? "" : value, chosen, err))
        return false;
    Generators generators = parts_generators(arena, registry_parts(), chosen);
    for (size_t i = 0; i < generators.count; i++)
        if (generators.items[i]->asks_model)
            options->needs_model = str_format(arena, "--generators=%s", generators.items[i]->name);
    return true;
}

static bool add_candidate(Arena *arena, Options *options, const char *value, Error *err) {
    (void)err;
    LIST_PUSH(arena, &options->candidates, value);
    return true;
}

static bool set_patch(Arena *arena, Options *options, const char *value, Error *err) {
    return read_output(arena, value, &options->settings.patch_file, err);
}

static bool set_store(Arena *arena, Options *options, const char *value, Error *err) {
    if (path_exists(value) && !path_is_folder(value))
        return error_set(err, "'%s' is not a folder", value);
    return read_new_path(arena, value, &options->settings.store, err);
}

static bool is_package_name(const char *value) {
    for (const char *at = value; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_' && (*at != '.' || at == value || !at[1]))
            return false;
    return !str_ends(str_from(value), ".py");
}

static bool add_include(Arena *arena, Options *options, const char *value, Error *err) {
    const char *path = path_resolve(arena, value);
    if (!path && is_package_name(value))
        path = value;
    if (!path)
        return error_errno(err, errno, "cannot find '%s'", value);
    LIST_PUSH(arena, &options->settings.project.includes, path);
    return true;
}

static bool add_exclude(Arena *arena, Options *options, const char *value, Error *err) {
    (void)err;
    LIST_PUSH(arena, &options->settings.project.excludes, value);
    return true;
}

static bool set_confidence(Arena *arena, Options *options, const char *value, Error *err) {
    int level = 0;
    if (!read_choice(arena, level_names, LEVEL_COUNT, value, &level, err))
        return false;
    options->settings.confidence = (Level)level;
    return true;
}

static bool set_on_crash(Arena *arena, Options *options, const char *value, Error *err) {
    int action = 0;
    if (!read_choice(arena, on_crash_names, ON_CRASH_COUNT, value, &action, err))
        return false;
    options->settings.on_crash = (OnCrash)action;
    return true;
}

static bool set_heal_futures(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->settings.heal_futures, err);
}

static bool set_repair_raises(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->settings.repair_raises, err);
}

static bool set_loop_budget(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_time(value, &options->settings.loop_budget_ms, err);
}

static bool set_checkpoint_every(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_time(value, &options->settings.checkpoint_ms, err);
}

static bool set_no_remember(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->settings.forgets, err);
}

static bool set_off(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->is_off, err);
}

static bool set_json(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->json, err);
}

static bool set_budget(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_time(value, &options->settings.budget_ms, err);
}

static bool set_fuzz(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_time(value, &options->settings.fuzz_ms, err);
}

static bool set_seed(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    char *end = NULL;
    errno = 0;
    options->settings.seed = strtoull(value, &end, 10);
    if (!isdigit((unsigned char)value[0]) || *end || errno)
        return error_set(err, "'%s' is not a whole number below 2^64", value);
    return true;
}

static bool set_notify(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    (void)err;
    options->settings.notify = value;
    return true;
}

static bool set_wait(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    options->settings.wait_ms = WAIT_FOREVER;
    if (strcmp(value, "forever") == 0 || read_time(value, &options->settings.wait_ms, err))
        return true;
    return error_hint(err, "--wait=forever sets no limit");
}

static bool set_max_heals(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, 0, MAX_COUNT, &options->settings.max_heals, err);
}

static bool set_max_repeats(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, 1, MAX_COUNT, &options->settings.max_repeats, err);
}

static bool set_max_searches(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, 1, MAX_COUNT, &options->settings.max_searches, err);
}

static bool set_healed_status(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    long status = 0;
    if (!read_number(value, 0, MAX_STATUS, &status, err))
        return false;
    options->settings.healed_status = (int)status;
    return true;
}

static bool set_choice(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, 1, MAX_COUNT, &options->choice, err);
}

static bool set_accept(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->accept, err);
}

static bool set_crash(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->crash, err);
}

static bool set_test(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->test, err);
}

static bool set_transcript(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->transcript, err);
}

const Flag flag_table[] = {
    {"out", "FILE", FLAGS_SUBMISSIONS, set_out, "keep the results here, as a line of JSON each"},
    {"tests", "DIR", FLAGS_SUBMISSIONS, set_tests, "lay this folder over each submission, in place of its own tests"},
    {"trusted", NULL, FLAGS_SUBMISSIONS, set_trusted, "the code means no harm: use only the sandbox of 'darn fix'"},
    {"show", "PATH", FLAGS_SUBMISSIONS, add_show, "let submissions read this file or folder; repeatable"},
    {"commits", "RANGE", FLAGS_BATCH, set_commits, "DIR is a repository: judge these commits, as in main..topic"},
    {"as", "NAME", FLAGS_BATCH, set_as, "each file in DIR is a submission, and gets this name"},
    {"csv", "FILE", FLAGS_BATCH, set_csv, "also write a table"},
    {"html", "FILE", FLAGS_BATCH, set_html, "also write a page"},
    {"shard", "I/N", FLAGS_BATCH, set_shard, "judge only the Ith of N parts"},
    {"slurm", NULL, FLAGS_BATCH, set_slurm, "submit the shards as a job array, wait, and merge their results"},
    {"shards", "N", FLAGS_BATCH, set_shards, "for --slurm: how many (default: one for each 100 submissions)"},
    {"on", "EVENT", FLAGS_HOOK, set_on, "commit (default), push, or receive (default in a bare repository)"},
    {"block", NULL, FLAGS_HOOK, set_block, "for --on=push: stop a push whose tests fail"},
    {"out", "FILE", FLAGS_REPORT, set_out, "write it here, and not to stdout"},
    {"format", "NAME", FLAGS_REPORT, set_format,
     "html, sarif, markdown or csv (default: by the name of --out, or html)"},
    {"generators", "LIST", FLAGS_RUN | FLAGS_TESTS, set_generators,
     "which generators run; 'none' leaves only --candidate"},
    {"candidate", "DIFF", FLAGS_RUN | FLAGS_FIX, add_candidate, "a patch of your own, tried first; repeatable"},
    {"patch", "FILE", FLAGS_RUN | FLAGS_FIX, set_patch,
     "write the repair, or all that a run went on with, as one diff"},
    {"include", "PATH", FLAGS_RUN | FLAGS_TRACE, add_include,
     "treat this file, folder or package as the project's own; repeatable"},
    {"exclude", "GLOB", FLAGS_RUN | FLAGS_TESTS, add_exclude, "never patch what this matches; repeatable"},
    {"confidence", "LEVEL", FLAGS_RUN | FLAGS_FIX, set_confidence,
     "what a patch needs: sure (for run), likely (for fix) or any"},
    {"on-crash", "ACTION", FLAGS_RUN, set_on_crash, "heal (default), ask (default on a terminal), hold, or suggest"},
    {"heal-futures", NULL, FLAGS_RUN, set_heal_futures, "also repair in futures and pool jobs"},
    {"repair-raises", NULL, FLAGS_RUN, set_repair_raises, "also repair where the project wrote the raise or assert"},
    {"budget", "TIME", FLAGS_RUN | FLAGS_TESTS, set_budget,
     "the time for one search, as 500ms or 2m (run 30s, fix 60s, batch 6s; 5m with a model)"},
    {"loop-budget", "TIME", FLAGS_RUN, set_loop_budget, "the same, where it stops a server's event loop (default 5s)"},
    {"checkpoint-every", "TIME", FLAGS_RUN, set_checkpoint_every,
     "keep checkpoints, and roll back to one if need be, which repeats work"},
    {"no-remember", NULL, FLAGS_RUN, set_no_remember,
     "start without the heals of earlier runs, and leave none for later ones"},
    {"off", NULL, FLAGS_RUN, set_off, "just run the command, as if darn were not there"},
    {"fuzz", "TIME", FLAGS_RUN, set_fuzz, "compare a patch with the old code for this long before taking it"},
    {"seed", "N", FLAGS_RUN | FLAGS_TESTS, set_seed, "the seed for the inputs that patches are tried on (default 0)"},
    {"notify", "COMMAND", FLAGS_RUN, set_notify, "a shell command to run at each heal or hold, with JSON on its stdin"},
    {"wait", "TIME", FLAGS_RUN, set_wait, "how long to wait for a person (ask 1h, hold 24h), or 'forever'"},
    {"max-heals", "N", FLAGS_RUN, set_max_heals, "heals in one run, over all its processes (default 100)"},
    {"max-repeats", "N", FLAGS_RUN, set_max_repeats, "heals of one crash in one process (default 3)"},
    {"max-searches", "N", FLAGS_RUN, set_max_searches,
     "searches in one run for a crash that is not healed (default 1)"},
    {"healed-status", "N", FLAGS_RUN, set_healed_status, "exit with this, not 0, if the run was healed"},
    {"build", "SHELL", FLAGS_TESTS, set_build, "a shell command that builds the project before its tests"},
    {"cases", "DIR", FLAGS_TESTS, set_cases, "feed each NAME.in here to the command, and expect NAME.out"},
    {"compare", "HOW", FLAGS_TESTS, set_compare, "for --cases: exact (default), blanks, match:PATTERN, or a command"},
    {"results", "GLOB", FLAGS_TESTS, set_results, "the reports in JUnit's XML that the command writes"},
    {"locators", "LIST", FLAGS_TESTS, set_locators, "which locators run, such as spectrum, mutation, stack or ochiai"},
    {"corpus", "DIR", FLAGS_TESTS, add_corpus, "more code to take ingredients from; repeatable"},
    {"jobs", "N", FLAGS_TESTS, set_jobs, "how many patches to try at once (default: one for each core)"},
    {"timeout", "TIME", FLAGS_TESTS, set_timeout, "how long one test may take (default: judged by the others)"},
    {"memory", "SIZE", FLAGS_TESTS, set_memory, "how much memory one run of the tests may take (default 4G)"},
    {"network", NULL, FLAGS_TESTS, set_network, "let the tests, and so each patch, reach the network"},
    {"apply", NULL, FLAGS_FIX, set_apply, "put the repair into the source"},
    {"hint", "LEVEL", FLAGS_FIX, set_hint, "how much to tell: where, why, or fix (default)"},
    {"issue", "FILE", FLAGS_TESTS, set_issue,
     "start from this bug report, or from stdin for '-'; tests are then optional"},
    {"run-snippets", NULL, FLAGS_TESTS, set_run_snippets, "run the report's own example, in the sandbox"},
    {"at", "PLACE", FLAGS_TESTS, add_at, "the fault is in FILE[:ELEMENT[:LINE]] or at FILE:LINE; repeatable"},
    {"tasks", "FILE", FLAGS_TESTS, set_tasks, "many reports, as SWE-bench's JSONL; prints a line of JSON for each"},
    {"repos", "DIR", FLAGS_TESTS, set_repos, "where the clones for --tasks are (default: this project)"},
    {"embedder", "SPEC", FLAGS_TESTS, set_embedder, "for a report: a model of embeddings, named as for --model"},
    {"rank-by", "WHAT", FLAGS_TESTS, set_rank_by, "what ranks the model's explanations: model (default) or embedding"},
    {"samples", "N", FLAGS_FIX, set_samples, "for a report: patches to ask for at each of three widths (default 4)"},
    {"model", "SPEC", FLAGS_MODEL | FLAGS_DOCTOR, set_model,
     "openai:NAME, anthropic:NAME, ollama:NAME, URL[#NAME] or cmd:PROGRAM"},
    {"model-values", "HOW", FLAGS_MODEL, set_model_values,
     "what it sees of the program's data: all (default), shapes or none"},
    {"model-dry-run", NULL, FLAGS_MODEL, set_model_dry_run, "print the prompts, and send nothing"},
    {"model-calls", "N", FLAGS_MODEL, set_model_calls, "requests in one search, with retries (default 48)"},
    {"model-tokens", "N", FLAGS_MODEL, set_model_tokens, "tokens in one search, in and out (default 400000)"},
    {"model-reply-tokens", "N", FLAGS_MODEL, set_model_reply_tokens,
     "tokens in one reply (8192 from a vendor, else 2048)"},
    {"model-timeout", "TIME", FLAGS_MODEL, set_model_timeout, "how long one request may take (default 3m)"},
    {"model-temperature", "T", FLAGS_MODEL, set_model_temperature, "the sampling temperature (default: the server's)"},
    {"prompts", "DIR", FLAGS_MODEL, set_prompts, "a folder of prompts to use in place of darn's own"},
    {"no-tree", NULL, FLAGS_RUN | FLAGS_FIX, set_no_tree, "ask the model only directly, with no tree of thought"},
    {"no-feedback", NULL, FLAGS_RUN | FLAGS_FIX, set_no_feedback,
     "do not tell the model why its patches were rejected"},
    {"agent-turns", "N", FLAGS_RUN | FLAGS_FIX, set_agent_turns, "turns of the generator 'agent' (default 30)"},
    {"corpus", "DIR", FLAGS_TRAIN, add_corpus, "also learn from the files here that are most like yours; repeatable"},
    {"exclude", "GLOB", FLAGS_TRAIN, add_exclude, "do not learn from what this matches; repeatable"},
    {"language", "NAME", FLAGS_TRAIN, set_language, "python, c, java or prolog (default: that of most of the code)"},
    {"budget", "TIME", FLAGS_TRAIN, set_budget, "the most time to take, as 90s or 5m (default 10m)"},
    {"seed", "N", FLAGS_TRAIN, set_seed, "the seed for the weights and the mistakes (default 0)"},
    {"jobs", "N", FLAGS_TRAIN, set_jobs, "how many threads, up to 4 (default: one for each core)"},
    {"rate", "R", FLAGS_TRAIN, set_rate, "the highest learning rate (default 0.005)"},
    {"no-adversarial", NULL, FLAGS_TRAIN, set_no_adversarial, "train by likelihood only"},
    {"session", "NAME", FLAGS_TRACE, set_session, "one of several sessions in a project"},
    {"stdin", "FILE", FLAGS_TRACE, set_stdin, "what the program reads, in place of darn's own stdin"},
    {"timeout", "TIME", FLAGS_TRACE, set_time_limit,
     "stop the program after this long (default 60s, and none on a terminal)"},
    {"idle", "TIME", FLAGS_TRACE, set_idle, "end a session that is not used for this long (default 30m)"},
    {"max-calls", "N", FLAGS_TRACE, set_max_calls, "calls to record, at 28 bytes each (default 50000000)"},
    {"max-bytes", "N", FLAGS_TRACE | FLAGS_MCP, set_max_bytes, "the length of one answer (default 8000)"},
    {"choice", "N", FLAGS_RESUME, set_choice, "go on with this choice, not with the source as edited"},
    {"accept", NULL, FLAGS_RESUME, set_accept, "go on even with a patch that darn warns of"},
    {"crash", NULL, FLAGS_RESUME, set_crash, "let the program crash as it would have"},
    {"test", NULL, FLAGS_SHOW, set_test, "print a regression test for the crash"},
    {"transcript", NULL, FLAGS_SHOW, set_transcript, "print all that a model was asked, and its replies"},
    {"store", "DIR", FLAGS_STORE, set_store, "where records are kept (default .darn in the project's root)"},
    {"json", NULL, FLAGS_JSON, set_json, "print JSON"},
};
const size_t flag_count = COUNT(flag_table);
