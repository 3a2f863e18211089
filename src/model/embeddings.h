/* embeddings.h: texts by how near their meaning is to another's. */
#pragma once

#include "model/model.h"

/* False if the settings name nothing that gives embeddings. */
bool embeddings_check(Arena *arena, const ModelSettings *embedder, Error *err);

/* The positions of `texts`, the nearest to `query` first; none, with a note, if the embedder fails. Secrets are hidden,
 * and what is sent counts against `model`'s time and goes into its transcript. */
Indexes embeddings_rank(Model *model, const ModelSettings *embedder, const char *query, const Strings *texts);
