#include "harness/workspace.h"

#include "base/path.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ENTRIES = 500000, MOST_COPIED_FILE_BYTES = 64 << 20, MOST_COPIED_GIB = 4 };

bool workspace_may_enter(Arena *arena, const char *path) {
    static const char *const foreign[] = {".git", ".hg",  ".svn",         ".darn",
                                          ".tox", ".nox", "node_modules", "site-packages"};
    static const char *const marks[] = {"pyvenv.cfg", "conda-meta"};
    for (size_t i = 0; i < COUNT(marks); i++)
        if (path_exists(path_join(arena, path, marks[i])))
            return false;
    return name_index(foreign, COUNT(foreign), path_base(path)) < 0 && !scratch_is_one(path);
}

bool workspace_lends(const FolderEntry *entry) {
    return entry->is_closed || (S_ISREG(entry->status.st_mode) && entry->status.st_size > MOST_COPIED_FILE_BYTES);
}

static bool list_project(Arena *arena, Workspace *workspace, Error *err) {
    const char *root = workspace->plan->project->root;
    bool ok = folder_list(arena, root, workspace_may_enter, MOST_ENTRIES, &workspace->entries, err);
    int64_t bytes = 0;
    for (size_t i = 0; ok && i < workspace->entries.count; i++) {
        const FolderEntry *entry = &workspace->entries.items[i];
        if (!workspace_lends(entry))
            bytes += entry->status.st_size;
        else if (!scratch_is_one(entry->name) && strcmp(path_base(entry->name), ".darn") != 0)
            LIST_PUSH(arena, &workspace->sandbox.lent, entry->name);
    }
    if (ok && bytes >> 30 >= MOST_COPIED_GIB)
        ok = error_set(err, "'%s' holds more than %d GB to copy", root, MOST_COPIED_GIB);
    return ok || error_hint(err, "the project is the enclosing git work tree, or else the current folder");
}

static Strings mentions(Arena *arena, const TestPlan *plan) {
    Strings texts = {0};
    for (char **variable = environ; *variable; variable++)
        if (!str_starts(str_from(*variable), "OLDPWD=") && !str_starts(str_from(*variable), "XDG_RUNTIME_DIR="))
            LIST_PUSH(arena, &texts, *variable);
    for (const char *const *word = plan->command; *word; word++)
        LIST_PUSH(arena, &texts, *word);
    const char *program = plan->command[0] ? path_find_program(arena, plan->command[0]) : NULL;
    const char *others[] = {plan->build, plan->runtimes, plan->project->root,
                            program ? path_resolve(arena, program) : NULL};
    for (size_t i = 0; i < COUNT(others); i++)
        if (others[i])
            LIST_PUSH(arena, &texts, others[i]);
    return texts;
}

static const Seclusion *seclusion_for(Arena *arena, const TestPlan *plan) {
    Seclusion *seclusion = ARENA_NEW(arena, Seclusion, 1);
    *seclusion = *plan->seclusion;
    seclusion->shown.capacity = seclusion->shown.count; /* so that it is copied before it grows */
    seclusion_show_tools(arena, seclusion, plan->command[0]);
    seclusion_show_named(arena, seclusion, plan->runtimes);
    seclusion_show_named(arena, seclusion, plan->build ? plan->build : "");
    for (const char *const *word = plan->command; *word; word++)
        seclusion_show_named(arena, seclusion, *word);
    return seclusion;
}

static bool choose_sandbox(Arena *arena, Workspace *workspace, Error *err) {
    Sandbox trial = workspace->sandbox;
    trial.lent = (Strings){0};
    trial.copy = trial.temporary = trial.post = path_join(arena, workspace->scratch.path, "trial");
    if (mkdir(trial.copy, S_IRWXU) != 0)
        return error_errno(err, errno, "cannot make '%s'", trial.copy);
    Error why_not;
    if (!sandbox_choose(&trial, &why_not, err))
        return false;
    workspace->sandbox.kind = trial.kind;
    workspace->fallback = trial.kind == SANDBOX_NAMESPACES ? NULL : str_format(arena, "%s", why_not.text);
    return true;
}

bool workspace_open(Arena *arena, const TestPlan *plan, bool has_network, int64_t memory_bytes, Workspace *out,
                    Error *err) {
    *out = (Workspace){.plan = plan};
    out->sandbox = (Sandbox){.root = plan->project->root, .has_network = has_network, .memory_bytes = memory_bytes};
    if (plan->seclusion)
        out->sandbox.seclusion = seclusion_for(arena, plan);
    else
        out->sandbox.mentions = mentions(arena, plan);
    return list_project(arena, out, err) && scratch_make(arena, &out->scratch, err) && choose_sandbox(arena, out, err);
}

void workspace_close(Workspace *workspace) {
    scratch_remove(&workspace->scratch);
}
