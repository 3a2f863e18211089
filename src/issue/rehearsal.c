#include "issue/rehearsal.h"

#include "base/path.h"
#include "harness/scratchpad.h"
#include "store/store.h"

#include <inttypes.h>

/* So that each keeps its level when it is weighed again, unless the project's tests take its rivals away. */
static const double priors[LEVEL_COUNT] = {[LEVEL_ANY] = 0.1, [LEVEL_LIKELY] = 0.45, [LEVEL_SURE] = 0.8};

static bool run_under_darn(const Scratchpad *pad, const char *store, int64_t budget_ms) {
    Arena *arena = pad->arena;
    const char *first[] = {pad->engine,
                           "run",
                           "--on-crash=suggest",
                           "--generators=templates",
                           "--model=none",
                           "--no-remember",
                           "--repair-raises",
                           str_format(arena, "--store=%s", store),
                           str_format(arena, "--budget=%" PRId64 "ms", budget_ms),
                           "--"};
    Strings words = {0};
    for (size_t i = 0; i < COUNT(first); i++)
        LIST_PUSH(arena, &words, first[i]);
    for (const char *const *word = pad->plan.command; *word; word++)
        LIST_PUSH(arena, &words, *word);
    LIST_PUSH(arena, &words, NULL);
    Executed done;
    return lane_execute(arena, pad->lane, &(Execution){.argv = words.items, .limit_ms = pad->plan.whole_ms}, &done,
                        &(Error){0});
}

/* The example could have written the store, so its patch is made anew, against the texts that the project has. */
static bool read_patch(Arena *arena, const Project *project, const Record *record, Patch *out) {
    for (const FilePatch *part = record->patch.items; part < record->patch.items + record->patch.count; part++) {
        Str text;
        Error ignored;
        if (!project_may_patch(arena, project, part->file, &ignored) ||
            !project_read_disk(arena, project, part->file, &text, &ignored) || !str_equal(text, part->before))
            return false;
        patch_add_change(arena, out, part->file, text, patch_after(arena, part));
    }
    return out->count > 0;
}

static Candidates read_suggestions(Arena *arena, const Project *project, Store *store) {
    Candidates found = {0};
    Records records = {0};
    Error ignored;
    store_list(store, &records, &ignored);
    for (size_t i = 0; i < records.count; i++) {
        Record record;
        Candidate candidate = {.family = "live", .mistake = "the code can meet a value that it does not handle"};
        if (!store_get(store, records.items[i].id, &record, &ignored) || !record_has_patch(&record) ||
            verdict_refutes(&record.verdict) || !read_patch(arena, project, &record, &candidate.patch))
            continue;
        candidate.summary = record.summary ? record.summary : "a guard against the crash";
        candidate.prior = priors[record.level];
        candidate.idea = record.level == LEVEL_SURE ? "sure" : NULL; /* those that are sure together agree */
        LIST_PUSH(arena, &found, candidate);
    }
    return found;
}

/* A link in it would have darn open, outside the sandbox, whatever the example chose. */
static bool has_only_files(Arena *arena, const char *folder) {
    enum { MOST_FILES = 100 };
    struct stat status;
    FolderEntries entries;
    if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode) ||
        !folder_list(arena, folder, folder_never_enter, MOST_FILES, &entries, &(Error){0}))
        return false;
    for (size_t i = 0; i < entries.count; i++)
        if (!S_ISREG(entries.items[i].status.st_mode))
            return false;
    return true;
}

Candidates rehearsal_suggestions(Arena *arena, const TestPlan *plan, const Language *language, int64_t budget_ms) {
    Candidates found = {0};
    Scratchpad pad;
    Error ignored;
    if (!language->live || plan->build)
        return found;
    if (scratchpad_open(arena, plan->project, plan, language, &pad, &ignored)) {
        const char *folder = path_join(arena, pad.lane->sandbox.post, "store");
        Store *store = NULL;
        if (run_under_darn(&pad, folder, budget_ms) && has_only_files(arena, folder) &&
            store_open(arena, folder, &store, &ignored))
            found = read_suggestions(arena, plan->project, store);
        store_close(store);
    }
    scratchpad_close(&pad);
    return found;
}
