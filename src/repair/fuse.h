/* fuse.h: one ranking from several locators. */
#pragma once

#include "parts/parts.h"

/* A place scores the weighted mean of what the locators that found anything give it. Best first; all may be patched. */
Suspects fuse_locators(Arena *arena, const Task *task, const Locators *locators, const Trials *trials,
                       const Reasoning *reasoning);
