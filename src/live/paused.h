/* paused.h: the program that waits at a crash, and what the engine can ask of it. */
#pragma once

#include "live/settings.h"
#include "probe/message.h"
#include "repair/repair.h"
#include "store/record.h"

typedef struct {
    int channel;
    const Settings *settings;
} Paused;

/* It borrows `paused`. */
Judge paused_judge(Paused *paused);
/* Replaces the trial's verdict with one from a longer look. */
bool paused_confirm(const Paused *paused, Arena *arena, Trial *trial, Error *err);
/* Whether the verdict says that the program cannot go on where it is. */
bool paused_needs_rollback(const Verdict *verdict);
/* Like paused_confirm, but from a checkpoint. If none serves, it gives the `obstacle` and leaves the verdict. */
bool paused_try_rollback(const Paused *paused, Arena *arena, Trial *trial, const char **obstacle, Error *err);
/* Puts in the patch that was confirmed last. */
bool paused_commit(const Paused *paused, Error *err);
/* After a commit: where the program is to note the later calls that take the patch, or NULL. */
void paused_kept(const Paused *paused, Arena *arena, const char *calls_file);

/* Lifts the program's deadline, and gives the text of each of the project's files that it is running. */
bool paused_hold(const Paused *paused, Arena *arena, SourceTexts *running, Error *err);
/* A test for the crash, which passes with the patch. The patch may be empty. */
RegressionTest paused_write_test(const Paused *paused, Arena *arena, const Patch *patch);

/* Lets the exception go on its way. A program that is gone needs no telling, so this cannot fail. */
void paused_decline(int channel);
/* The same, for a crash that the run has given up on. */
void paused_decline_again(int channel);
