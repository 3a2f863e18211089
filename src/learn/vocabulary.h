/* vocabulary.h: the symbols of a trained model. Syntax, and the library's names and the literals that are common, have
 * their own. Any other word gets a numbered slot of its sort. */
#pragma once

#include "learn/reading.h"
#include "nn/sequences.h"

enum { SLOTS_OF_A_SORT = 10, SLOTS = SORT_SYNTAX * SLOTS_OF_A_SORT };

enum {
    SYMBOL_KEEP,    /* the line's next token */
    SYMBOL_DROP,    /* the same */
    SYMBOL_BREAK,   /* a new line */
    SYMBOL_NOTHING, /* what comes after the last token, or before the first */
    SYMBOL_UNKNOWN,
    FIRST_SLOT,
    FIRST_WORD = FIRST_SLOT + SLOTS,
    MOST_SYMBOLS = 512,
};

typedef struct {
    StrList words;
    Map places; /* from a text to its place in that list */
} Vocabulary;

typedef LIST(const Reading *) Readings;

/* The words that most sources have. */
Vocabulary vocabulary_choose(Arena *arena, const Readings *readings);
/* It borrows them. */
Vocabulary vocabulary_of(Arena *arena, StrList words);

size_t vocabulary_symbols(const Vocabulary *vocabulary);
/* SYMBOL_UNKNOWN if it has none of its own. */
Symbol vocabulary_find(const Vocabulary *vocabulary, const Word *word);
