/* similar.h: finding the files that are most like a project's, by their keywords. */
#pragma once

#include "base/list.h"

/* Those of `others` that are about as like `own` as the best, the most alike first. All are paths. */
Strings similar_files(Arena *arena, const Strings *own, const Strings *others);
