/* seeding.h: making mistakes in good lines, to learn how they are undone. The wrong words come from the code itself, so
 * no language needs rules of its own. */
#pragma once

#include "base/random.h"
#include "learn/reading.h"

typedef LIST(const Line *) Lines;

typedef struct {
    Arena *arena;
    Random *random;
    const Idioms *idioms;
    const Lines *lines; /* not empty */
} Seeder;

/* A slip in one of the lines. False if none was found to have room for the kind of mistake that was drawn. */
bool seeding_slip(const Seeder *seeder, Slip *out);
