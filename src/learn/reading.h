/* reading.h: a source as the lines that can be learnt from or rewritten. A *line* is a unit's own tokens. */
#pragma once

#include "learn/words.h"

enum { MOST_LINE_TOKENS = 40, MOST_READ_BYTES = 1 << 20 };

/* Positions among the tokens. */
typedef struct {
    uint32_t first, end;
} Range;

/* A part of a line that the tree has a node for. */
typedef struct {
    Range range;
    uint32_t parent; /* its position in the line's phrases; its own if it has none there */
    bool is_value;
} Phrase;

typedef struct Reading Reading;
typedef struct {
    const Reading *reading;
    Range range;
    const Phrase *phrases;
    uint32_t phrase_count;
    bool is_simple; /* it has no body, and stands among others */
} Line;

struct Reading {
    Tokens tokens;
    LIST(Line) lines; /* in order, without those that are too long or have bad syntax */
};

/* It borrows the source's text, and not its tree. */
const Reading *reading_of(Arena *arena, const Language *language, const SourceFile *source);
/* It has no lines if the text is too large, or is not in that language. */
const Reading *reading_of_text(Arena *arena, const Language *language, const Grammar *grammar, Str text);
/* NULL if the unit is not among its lines. */
const Line *reading_line(const Reading *reading, const Node *unit);
Words reading_words(Arena *arena, const Reading *reading, Range range);

/* A mistake, and what was meant. It stands in a source in place of the tokens of `hole`, which may be none. */
typedef struct {
    const Reading *reading;
    Range hole;
    Words wrong, right; /* a NULL in the second is a line break */
} Slip;
typedef LIST(Slip) Slips;
