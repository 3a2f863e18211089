/* hooks.h: putting darn among a repository's git hooks, and taking it out. The hook itself is a short script that runs
 * the one that was there before, and then whatever the repository has for darn; so several may share a core.hooksPath.
 */
#pragma once

#include "base/error.h"

typedef enum { HOOK_COMMIT, HOOK_PUSH, HOOK_RECEIVE, HOOK_COUNT } HookKind;
/* As --on has them, and as git does. */
extern const char *const hook_events[HOOK_COUNT];
extern const char *const hook_files[HOOK_COUNT];

/* Its paths are absolute. */
typedef struct {
    const char *top; /* the work tree, or else the repository itself */
    const char *git_folder, *hooks;
    bool is_bare;
} Repository;

bool repository_find(Arena *arena, Repository *out, Error *err);

/* `words` are darn's command. If it `blocks`, the hook fails where that exits with 1; otherwise never. */
bool hook_install(Arena *arena, const Repository *repository, HookKind kind, const Strings *words, bool blocks,
                  Error *err);
bool hook_is_installed(Arena *arena, const Repository *repository, HookKind kind);
bool hook_remove(Arena *arena, const Repository *repository, HookKind kind, Error *err);

typedef struct {
    const char *branch, *commit;
} Tip;
typedef LIST(Tip) Tips;

/* The branches that a push moves, from what git tells a hook of that kind. */
Tips hook_read_tips(Arena *arena, HookKind kind, Str input);
