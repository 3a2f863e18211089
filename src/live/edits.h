/* edits.h: what a person has done to the source while a program was held, as a patch on what it is running. */
#pragma once

#include "parts/candidate.h"
#include "source/project.h"
#include "store/record.h"

typedef struct {
    const char *file;
    Str running;
    Str on_disk; /* when the hold began; it differs from `running` by the run's earlier heals */
} HeldFile;
typedef LIST(HeldFile) HeldFiles;

HeldFiles edits_remember(Arena *arena, const Project *project, const SourceTexts *running);

/* What has changed on disk, in the files that can still be read. */
Patch edits_on_disk(Arena *arena, const Project *project, const HeldFiles *files);

typedef struct {
    Patch on_running;    /* earlier heals stay, unless the edit changes their lines */
    Patch on_disk;       /* the edit itself */
    bool is_all_on_disk; /* the files now hold just what the program would run */
    Strings notes;
} Edited;

Candidate edits_candidate(Patch on_running);
/* Whether its patch is such an edit, and so on disk already. */
bool edits_made(const Record *record);

/* Fails if nothing was edited, or if something was that may not be patched. */
bool edits_collect(Arena *arena, const Project *project, const HeldFiles *files, Edited *out, Error *err);

/* Of the edits that other processes of the run went on with, what this one still lacks, as a patch on what it runs. */
Patch edits_missed(Arena *arena, const Project *project, const Patch *run_edits);
