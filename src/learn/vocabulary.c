#include "learn/vocabulary.h"

#include <math.h>
#include <string.h>

enum { MOST_WORD_BYTES = 80, LEAST_USES = 3 };

typedef struct {
    Str text;
    bool is_syntax;
    size_t uses, uses_here;
    double spread; /* one source's many uses count for less than the same in many */
} Tally;
typedef LIST(Tally *) Tallies;

static int commonest_first(const void *left, const void *right) {
    const Tally *a = *(Tally *const *)left;
    const Tally *b = *(Tally *const *)right;
    if (a->is_syntax != b->is_syntax)
        return b->is_syntax - a->is_syntax;
    if (a->spread != b->spread)
        return ORDER(b->spread, a->spread);
    return a->text.len != b->text.len ? ORDER(a->text.len, b->text.len)
                                      : memcmp(a->text.data, b->text.data, a->text.len);
}

static void count_words(Arena *scratch, const Reading *reading, Map *by_text, Tallies *all) {
    Tallies here = {0};
    for (const Line *line = reading->lines.items; line < reading->lines.items + reading->lines.count; line++) {
        for (size_t i = line->range.first; i < line->range.end; i++) {
            const Word *word = reading->tokens.items[i].word;
            if (word->is_own || word->text.len > MOST_WORD_BYTES || memchr(word->text.data, '\n', word->text.len))
                continue;
            Tally **tally = (Tally **)map_slot(scratch, by_text, word->text);
            if (!*tally) {
                *tally = ARENA_NEW(scratch, Tally, 1);
                **tally = (Tally){.text = word->text, .is_syntax = word->sort == SORT_SYNTAX};
                LIST_PUSH(scratch, all, *tally);
            }
            if ((*tally)->uses_here++ == 0)
                LIST_PUSH(scratch, &here, *tally);
        }
    }
    for (Tally **tally = here.items; tally < here.items + here.count; tally++) {
        (*tally)->uses += (*tally)->uses_here;
        (*tally)->spread += log1p((double)(*tally)->uses_here);
        (*tally)->uses_here = 0;
    }
}

Vocabulary vocabulary_choose(Arena *arena, const Readings *readings) {
    Arena scratch = {0};
    Map by_text = {0};
    Tallies all = {0};
    for (size_t i = 0; i < readings->count; i++)
        count_words(&scratch, readings->items[i], &by_text, &all);
    LIST_SORT(&all, commonest_first);
    StrList words = {0};
    for (size_t i = 0; i < all.count && FIRST_WORD + words.count < MOST_SYMBOLS; i++)
        if (all.items[i]->uses >= LEAST_USES)
            LIST_PUSH(arena, &words, all.items[i]->text);
    arena_release(&scratch);
    return vocabulary_of(arena, words);
}

Vocabulary vocabulary_of(Arena *arena, StrList words) {
    Vocabulary vocabulary = {.words = words};
    for (size_t i = 0; i < words.count; i++)
        *map_slot(arena, &vocabulary.places, words.items[i]) = &words.items[i];
    return vocabulary;
}

size_t vocabulary_symbols(const Vocabulary *vocabulary) {
    return FIRST_WORD + vocabulary->words.count;
}

Symbol vocabulary_find(const Vocabulary *vocabulary, const Word *word) {
    const Str *place = word->is_own ? NULL : map_find(&vocabulary->places, word->text);
    return place ? FIRST_WORD + (Symbol)(place - vocabulary->words.items) : SYMBOL_UNKNOWN;
}
