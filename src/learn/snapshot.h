/* snapshot.h: an unfinished course, as a file. */
#pragma once

#include "learn/course.h"

bool snapshot_save(Course *course, const char *path, Error *err);
/* Goes on from a saved course. False, with nothing changed, unless that had the same material and settings. */
bool snapshot_restore(Course *course, const char *path, Error *err);
