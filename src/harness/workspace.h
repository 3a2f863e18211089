/* workspace.h: the scratch folder of one command of darn's, and what of the project gets copied into it. */
#pragma once

#include "base/folder.h"
#include "base/sandbox.h"
#include "base/scratch.h"
#include "parts/runner.h"

typedef struct {
    const TestPlan *plan;
    Scratch scratch;
    FolderEntries entries;
    Sandbox sandbox;      /* what all lanes have in common */
    const char *fallback; /* why there are no namespaces, or NULL */
    size_t lanes_made;
} Workspace;

bool workspace_open(Arena *arena, const TestPlan *plan, bool has_network, int64_t memory_bytes, Workspace *out,
                    Error *err);
/* Whatever ran in its lanes must have ended. */
void workspace_close(Workspace *workspace);

/* Version control, environments and very large files are lent to a lane read-only, and not copied. */
bool workspace_lends(const FolderEntry *entry);
/* Whether a folder may hold the project's own sources. */
bool workspace_may_enter(Arena *arena, const char *path);
