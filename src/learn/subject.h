/* subject.h: a line in its context, as symbols. Slots are numbered in the line's order, and then by nearness to it. */
#pragma once

#include "learn/vocabulary.h"

enum { TOKENS_BEFORE = 16, TOKENS_AFTER = 8 };

typedef struct {
    const Vocabulary *vocabulary;
    Symbol line[MOST_LINE_TOKENS];
    size_t count;
    Symbol before[TOKENS_BEFORE], after[TOKENS_AFTER];
    const Word *slots[SLOTS]; /* NULL where there is no such word within reach */
} Subject;

/* For a slip's wrong words, of which there are at most MOST_LINE_TOKENS. */
void subject_set(Subject *subject, const Vocabulary *vocabulary, const Slip *slip);

/* SYMBOL_UNKNOWN if the word cannot be written here. */
Symbol subject_symbol(const Subject *subject, const Word *word);
/* Empty unless the symbol stands for a word here. */
Str subject_text(const Subject *subject, Symbol symbol);
