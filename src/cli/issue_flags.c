#include "cli/issue_flags.h"

#include "base/path.h"
#include "cli/values.h"
#include "model/embeddings.h"

#include <limits.h>
#include <string.h>

enum { MOST_SAMPLES = 100 };

bool set_issue(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena, (void)err;
    options->issue.file = value;
    return true;
}

bool set_run_snippets(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_switch(value, &options->issue.settings.runs_snippets, err);
}

bool add_at(Arena *arena, Options *options, const char *value, Error *err) {
    (void)err;
    LIST_PUSH(arena, &options->issue.places, value);
    return true;
}

bool set_tasks(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena, (void)err;
    options->issue.tasks = value;
    return true;
}

bool set_repos(Arena *arena, Options *options, const char *value, Error *err) {
    return read_folder(arena, value, &options->issue.repos, err);
}

bool set_embedder(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena, (void)err;
    options->issue.settings.embedder.spec = strcmp(value, "none") == 0 ? NULL : value;
    return true;
}

bool set_rank_by(Arena *arena, Options *options, const char *value, Error *err) {
    int choice = 0;
    if (!read_choice(arena, rank_by_names, RANK_BY_COUNT, value, &choice, err))
        return false;
    options->issue.settings.rank_by = (RankBy)choice;
    return true;
}

bool set_samples(Arena *arena, Options *options, const char *value, Error *err) {
    (void)arena;
    return read_number(value, 1, MOST_SAMPLES, &options->settings.model.samples, err);
}

bool has_issue(const Options *options) {
    return options->issue.file || options->issue.tasks;
}

static bool check_tasks(const Options *options, Error *err) {
    const IssueOptions *issue = &options->issue;
    if (!issue->tasks)
        return !issue->repos || error_set(err, "--repos is only for --tasks");
    const char *const singular[] = {issue->file ? "--issue" : NULL,
                                    issue->places.count ? "--at" : NULL,
                                    options->apply ? "--apply" : NULL,
                                    options->settings.patch_file ? "--patch" : NULL,
                                    options->candidates.count ? "--candidate" : NULL,
                                    options->hint != HINT_FIX ? "--hint" : NULL};
    for (size_t i = 0; i < COUNT(singular); i++)
        if (singular[i])
            return error_set(err, "%s is for one report, and --tasks has many", singular[i]);
    return true;
}

bool issue_flags_finish(Arena *arena, Options *options, Error *err) {
    IssueSettings *settings = &options->issue.settings;
    ModelSettings *embedder = &settings->embedder;
    if (!check_tasks(options, err))
        return false;
    if (!has_issue(options))
        return true;
    if (settings->rank_by == RANK_BY_EMBEDDING && !embedder->spec)
        return error_set(err, "--rank-by=embedding needs an --embedder");
    if (!embedder->spec)
        return true;
    if (!options->settings.model.spec)
        return error_set(err, "--embedder finds files for a --model to read, and there is none");
    endpoint_find_address(embedder);
    return embeddings_check(arena, embedder, err) || error_wrap(err, "--embedder");
}

static bool is_number(const char *text) {
    return text[0] && !text[strspn(text, "0123456789")];
}

/* The file is named from the current folder, or else from the root. */
static bool read_pin(Arena *arena, const Project *project, const char *place, Pin *out, Error *err) {
    Str rest = str_from(place);
    const char *file = str_copy(arena, str_cut(&rest, ':')).data;
    const char *path = path_resolve(arena, path_is_file(file) ? file : path_join(arena, project->root, file));
    if (!path || !path_is_file(path))
        return error_set(err, "there is no file '%s'", file);
    *out = (Pin){.file = path_relative(arena, path, project->root)};
    const char *colon = strrchr(place, ':');
    if (colon && is_number(colon + 1)) {
        if (!read_number(colon + 1, 1, INT_MAX, &out->line, err))
            return false;
        rest.len -= MIN(rest.len, strlen(colon));
    }
    out->element = rest.len ? str_copy(arena, rest).data : NULL;
    return project_may_patch(arena, project, out->file, err);
}

bool issue_flags_pin(Arena *arena, Options *options, Error *err) {
    for (size_t i = 0; i < options->issue.places.count; i++) {
        Pin pin;
        if (!read_pin(arena, &options->settings.project, options->issue.places.items[i], &pin, err))
            return error_wrap(err, "--at");
        LIST_PUSH(arena, &options->tests.pins, pin);
    }
    return true;
}
