#include "cli/test_flags.h"

#include "base/parallel.h"
#include "base/path.h"
#include "cli/registry.h"
#include "cli/values.h"

enum { MOST_JOBS = 256, USUAL_MOST_JOBS = 16, USUAL_MEMORY_GIB = 4 };

static Strings locator_names(Arena *arena) {
    const Locators *locators = &registry_parts()->locators;
    Strings names = {0};
    for (size_t i = 0; i < locators->count; i++) {
        const char *group = locators->items[i]->group;
        if (group && !strings_contain(&names, group))
            LIST_PUSH(arena, &names, group);
        LIST_PUSH(arena, &names, locators->items[i]->name);
    }
    return names;
}

MendingSettings test_flags_default(Arena *arena) {
    SuiteSettings suite = {.memory_bytes = (int64_t)USUAL_MEMORY_GIB << 30,
                           .jobs = MIN(parallel_cores(), USUAL_MOST_JOBS)};
    return (MendingSettings){.suite = suite, .parts = registry_parts(), .locators = locator_names(arena)};
}

bool set_build(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena, (void)err;
    options->tests.suite.plan.build = value;
    return true;
}

bool set_cases(Arena *arena, Options *options, const char *value, Error *err) {
    bool is_within = options->batch.has_many_projects && value[0] != '/' && !path_exists(value);
    options->batch.cases_within = is_within ? value : NULL;
    options->tests.suite.plan.cases = options->batch.cases_within;
    return is_within || read_folder(arena, value, &options->tests.suite.plan.cases, err);
}

bool set_compare(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena, (void)err;
    options->tests.suite.compare = value;
    return true;
}

bool set_results(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    options->tests.suite.plan.results = value;
    return value[0] != '/' || error_set(err, "'%s' must be relative to the project's root", value);
}

bool set_locators(Arena *arena, Options *options, const char *value, Error *err) {
    Strings known = locator_names(arena);
    options->tests.locators = (Strings){0};
    if (!read_choices(arena, &known, value, &options->tests.locators, err))
        return false;
    Locators locators = parts_locators(arena, registry_parts(), &options->tests.locators);
    for (size_t i = 0; i < locators.count; i++)
        if (locators.items[i]->reason)
            options->needs_model = str_format(arena, "--locators=%s", locators.items[i]->name);
    return true;
}

bool add_corpus(Arena *arena, Options *options, const char *value, Error *err) {
    const char *folder = NULL;
    if (!read_folder(arena, value, &folder, err))
        return false;
    LIST_PUSH(arena, &options->tests.corpus, folder);
    return true;
}

bool set_jobs(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    long jobs = 0;
    bool ok = read_number(value, 1, MOST_JOBS, &jobs, err);
    options->tests.suite.jobs = (size_t)jobs;
    return ok;
}

bool set_timeout(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_time(value, &options->tests.suite.plan.test_ms, err);
}

bool set_memory(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_size(value, &options->tests.suite.memory_bytes, err);
}

bool set_network(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->tests.suite.has_network, err);
}

bool set_apply(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->apply, err);
}

bool set_hint(Arena *arena, Options *options, const char *value, Error *err) {
    int level = 0;
    if (!read_choice(arena, hint_names, HINT_COUNT, value, &level, err))
        return false;
    options->hint = (HintLevel)level;
    return true;
}
