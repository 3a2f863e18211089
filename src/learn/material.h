/* material.h: what a model learns from: the user's code, the changes in its history, and similar code. */
#pragma once

#include "learn/seeding.h"
#include "learn/vocabulary.h"

typedef struct {
    const Project *project;
    const Languages *languages;
    const Language *language; /* NULL for the one that most of the code is in */
    const char *runtimes;
    Strings folders, corpus; /* resolved */
    Strings *notes;
} Sources;

typedef struct {
    const Language *language;
    Vocabulary vocabulary;
    Lines own, similar, held_out;
    Slips changes;
    size_t own_files, similar_files;
    uint64_t digest; /* of all that was read */
} Material;

/* False if there is too little to learn from, or at an interrupt. */
bool material_gather(Arena *arena, const Sources *sources, Material *out, Error *err);
