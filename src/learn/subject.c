#include "learn/subject.h"

/* In tokens. */
enum { FARTHEST_BACK = 300, FARTHEST_AHEAD = 100 };

/* Its own slot, or else the first free one; SLOTS if there is neither. */
static size_t slot_for(const Subject *subject, const Word *word) {
    size_t first = (size_t)word->sort * SLOTS_OF_A_SORT;
    for (size_t slot = first; word->sort != SORT_SYNTAX && slot < first + SLOTS_OF_A_SORT; slot++)
        if (!subject->slots[slot] || words_equal(subject->slots[slot], word))
            return slot;
    return SLOTS;
}

Symbol subject_symbol(const Subject *subject, const Word *word) {
    Symbol symbol = vocabulary_find(subject->vocabulary, word);
    size_t first = (size_t)word->sort * SLOTS_OF_A_SORT; /* in another version of the source, its sort may differ */
    for (size_t i = 0; symbol == SYMBOL_UNKNOWN && i < SLOTS; i++) {
        size_t slot = (first + i) % SLOTS;
        if (subject->slots[slot] && words_equal(subject->slots[slot], word))
            symbol = FIRST_SLOT + (Symbol)slot;
    }
    return symbol;
}

static void admit(Subject *subject, const Word *word) {
    size_t slot = slot_for(subject, word);
    if (slot < SLOTS && !subject->slots[slot] && vocabulary_find(subject->vocabulary, word) == SYMBOL_UNKNOWN)
        subject->slots[slot] = word;
}

static void admit_within_reach(Subject *subject, const Word *word, size_t offset) {
    if (span_contains(word->reach, (Span){offset, offset}))
        admit(subject, word);
}

/* A position before the first token has wrapped round. */
static Symbol symbol_at(const Subject *subject, const Tokens *tokens, size_t position) {
    return position < tokens->count ? subject_symbol(subject, tokens->items[position].word) : SYMBOL_NOTHING;
}

void subject_set(Subject *subject, const Vocabulary *vocabulary, const Slip *slip) {
    const Tokens *tokens = &slip->reading->tokens;
    Range hole = slip->hole;
    size_t offset = tokens->items[hole.first].span.start;
    *subject = (Subject){.vocabulary = vocabulary, .count = slip->wrong.count};
    for (size_t i = 0; i < subject->count; i++)
        admit(subject, slip->wrong.items[i]);
    for (size_t back = 1; back <= MIN(hole.first, FARTHEST_BACK); back++)
        admit_within_reach(subject, tokens->items[hole.first - back].word, offset);
    for (size_t i = hole.end; i < MIN(tokens->count, hole.end + FARTHEST_AHEAD); i++)
        admit_within_reach(subject, tokens->items[i].word, offset);

    for (size_t i = 0; i < subject->count; i++)
        subject->line[i] = subject_symbol(subject, slip->wrong.items[i]);
    for (size_t i = 0; i < TOKENS_BEFORE; i++)
        subject->before[i] = symbol_at(subject, tokens, hole.first + i - TOKENS_BEFORE);
    for (size_t i = 0; i < TOKENS_AFTER; i++)
        subject->after[i] = symbol_at(subject, tokens, hole.end + i);
}

Str subject_text(const Subject *subject, Symbol symbol) {
    if (symbol >= FIRST_WORD)
        return subject->vocabulary->words.items[symbol - FIRST_WORD];
    const Word *word = symbol >= FIRST_SLOT ? subject->slots[symbol - FIRST_SLOT] : NULL;
    return word ? word->text : (Str){0};
}
