/* words.h: a source as tokens, each of which knows what it names. It asks nothing of a language but its tree. */
#pragma once

#include "parts/language.h"
#include "source/shelf.h"

/* A name's sort goes by how it is used. A later one outranks an earlier. */
typedef enum {
    SORT_VALUE,
    SORT_OBJECT,
    SORT_ARRAY,
    SORT_FUNCTION,
    SORT_TYPE,
    SORT_FIELD,
    SORT_METHOD,
    SORT_NUMBER,
    SORT_TEXT,
    SORT_SYNTAX, /* a keyword, an operator or punctuation */
} Sort;

/* All the tokens that mean one thing share one. */
typedef struct Word Word;
struct Word {
    Str text;
    Sort sort;
    bool is_own; /* the source declares it */
    Span reach;  /* where it may be used */
    Word *namesake;
};
typedef LIST(const Word *) Words;

typedef struct {
    const Word *word;
    Span span;
    /* Equal for tokens that play one part, such as the signs of comparisons; 0 for punctuation. */
    unsigned part;
    bool is_operator;
} Token;
typedef LIST(Token) Tokens;

/* Without the comments. They borrow the source's text, and not its tree. */
Tokens words_read(Arena *arena, const Language *language, const SourceFile *source);

bool words_equal(const Word *a, const Word *b);
const Word *word_new(Arena *arena, Str text, Sort sort);
