/* patch_file.h: the file that --patch names: every patch that the run went on with, as one diff against the sources
 * on disk. The engines of all the run's processes share it. */
#pragma once

#include "live/settings.h"

/* Before the program starts: removes what an earlier run left. A file that is not a diff is an error, and is kept. */
bool patch_file_reset(Arena *arena, const Settings *settings, Error *err);

/* Merges in a patch on this process's current texts. `edited` is what a person has changed on disk in this run,
 * oldest first. What is on disk is left out, and the file goes if nothing else remains.
 * On failure the file is as it was. */
bool patch_file_add(Arena *arena, const Settings *settings, const Patch *patch, const Patch *edited, Error *err);
