/* trained.h: a trained writer with its vocabulary, and its file in the store. */
#pragma once

#include "learn/vocabulary.h"
#include "nn/lstm.h"

typedef struct {
    Vocabulary vocabulary;
    Lstm writer;
} Trained;

const char *trained_path(Arena *arena, const char *store, const Language *language);

/* False if a newer darn wrote the file that is there. */
bool trained_may_replace(Arena *arena, const char *path, Error *err);
bool trained_save(const char *path, const Language *language, const Trained *trained, Error *err);
bool trained_load(Arena *arena, const char *path, const Language *language, Trained *out, Error *err);
