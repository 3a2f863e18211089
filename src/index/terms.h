/* terms.h: text as the terms that code and reports are matched by. A term is a hash, so none can be turned back. */
#pragma once

#include "base/str.h"

#include <stdint.h>

typedef uint32_t Term;

typedef enum {
    TERM_WORD,   /* the stem of one part of an identifier, or of a word of prose */
    TERM_PAIR,   /* two such in a row */
    TERM_PHRASE, /* three, in a string */
    TERM_NAME,   /* a whole identifier, as it is written */
    TERM_LINE,   /* a line of code, whatever its blanks */
} TermKind;

enum { NO_TERM = 0 };

/* It is for one thread. */
typedef struct Stemmer Stemmer;
Stemmer *stemmer_open(Arena *arena);
void stemmer_close(Stemmer *stemmer);

/* NO_TERM for a word that says nothing, such as "the". */
Term term_of_word(Stemmer *stemmer, Str word);
Term term_of_pair(Term first, Term second);
Term term_of_phrase(Term pair, Term third);
Term term_of_name(Str name);
/* NO_TERM for a line that is too short to tell one place from another. */
Term term_of_line(Str line);

/* Takes the next identifier or word off `rest`; empty if there is none. In a script that is written without spaces, or
 * with particles joined on, each character is one. */
Str next_identifier(Str *rest);
/* Takes the next part off an identifier: `parseHTTPDate2` has parse, HTTP, Date and 2. Empty after the last. */
Str next_part(Str *identifier);
