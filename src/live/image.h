/* image.h: a held program on disk, with its engine. To restore one is to run it, so it is kept in the user's own folder
 * and not in the store. It goes by the name of the hold. */
#pragma once

#include "live/criu.h"

/* Makes the folder, with the file for which an engine sleeps. NULL on failure. */
const char *image_prepare(Arena *arena, const char *hold, Error *err);
/* NULL if there is none. */
const char *image_find(Arena *arena, const char *hold, Error *err);
void image_discard(Arena *arena, const char *hold);

/* An engine touches nothing outside its process for as long as it is meant to sleep. */
bool image_is_asleep(const char *folder);
bool image_set_asleep(Arena *arena, const char *folder, bool is_asleep, Error *err);

bool image_write(Arena *arena, const Criu *criu, pid_t program, const char *folder, Error *err);
/* The program becomes a child of this process, and has its stdout and stderr where its own were pipes or a terminal. */
bool image_restore(Arena *arena, const Criu *criu, const char *folder, pid_t *program, Error *err);
