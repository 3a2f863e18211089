/* digest.h: a source as an entry of the index. */
#pragma once

#include "index/entry.h"

/* It is for one thread. */
typedef struct Digester Digester;
Digester *digester_open(Arena *arena);
void digester_close(Digester *digester);

/* Fills in all of the entry that depends on the text. It borrows nothing from `source`. */
void digest(Digester *digester, Arena *arena, const SourceFile *source, Entry *entry);
