#include "index/terms.h"

#include "base/random.h"
#include "base/text.h"

#include <ctype.h>
#include <libstemmer.h>
#include <string.h>

enum { REMEMBERED_WORDS = 1 << 16, MOST_WORD_BYTES = 48, LEAST_LINE_BYTES = 18 };
enum { FIRST_LETTER = 0xC0, FIRST_SYMBOL = 0x2000, FIRST_IDEOGRAPH = 0x3040, LAST_IDEOGRAPH = 0xD7A3 };

static const char STOP_WORDS[] =
    " about after again also although am an and any are as at be because been before being both but by can could did"
    " do does doing don each either else even for from had has have he here him his how however if in into is isn it"
    " its just let like ll may me might more most much must my neither no nor not now of off on once only or other our"
    " out over re same self she should since so some still such than that the their them then there these they this"
    " those though through thus to too under until up us ve very was we were what when where whether which while who"
    " whose why will with would yet you your ";

struct Stemmer {
    struct sb_stemmer *snowball;
    struct {
        uint64_t hash;
        Term term;
    } remembered[REMEMBERED_WORDS];
};

Stemmer *stemmer_open(Arena *arena) {
    Stemmer *stemmer = ARENA_NEW(arena, Stemmer, 1);
    stemmer->snowball = sb_stemmer_new("english", "UTF_8");
    return stemmer;
}

void stemmer_close(Stemmer *stemmer) {
    sb_stemmer_delete(stemmer->snowball);
}

static Term term_from(TermKind kind, uint64_t hash) {
    static const uint64_t SPREAD = 0x9E3779B97F4A7C15U;
    Term term = (Term)(((hash + kind) * SPREAD) >> 32);
    return term == NO_TERM ? 1 : term;
}

/* `spaced` is the word in lower case, with a blank on each side. */
static Term stem(const Stemmer *stemmer, Str spaced) {
    if (str_contains(str_from(STOP_WORDS), spaced))
        return NO_TERM;
    Str word = str_slice(spaced, 1, spaced.len - 1);
    const sb_symbol *short_form =
        stemmer->snowball ? sb_stemmer_stem(stemmer->snowball, (const sb_symbol *)word.data, (int)word.len) : NULL;
    if (short_form)
        word = (Str){(const char *)short_form, (size_t)sb_stemmer_length(stemmer->snowball)};
    return term_from(TERM_WORD, hash_more(HASH_START, word));
}

Term term_of_word(Stemmer *stemmer, Str word) {
    if (word.len < 2 || word.len > MOST_WORD_BYTES)
        return NO_TERM;
    char spaced[MOST_WORD_BYTES + 2] = " ";
    for (size_t i = 0; i < word.len; i++)
        spaced[i + 1] = (char)tolower((unsigned char)word.data[i]);
    spaced[word.len + 1] = ' ';
    Str text = {spaced, word.len + 2};
    uint64_t hash = hash_more(HASH_START, text);
    size_t slot = hash % REMEMBERED_WORDS;
    if (stemmer->remembered[slot].hash != hash) {
        stemmer->remembered[slot].hash = hash;
        stemmer->remembered[slot].term = stem(stemmer, text);
    }
    return stemmer->remembered[slot].term;
}

Term term_of_pair(Term first, Term second) {
    return term_from(TERM_PAIR, (uint64_t)first << 32 | second);
}

Term term_of_phrase(Term pair, Term third) {
    return term_from(TERM_PHRASE, (uint64_t)pair << 32 | third);
}

Term term_of_name(Str name) {
    return term_from(TERM_NAME, hash_more(HASH_START, name));
}

Term term_of_line(Str line) {
    uint64_t hash = HASH_START;
    size_t length = 0;
    for (line = str_trim(line); line.len;) {
        Str piece = str_cut(&line, ' ');
        hash = hash_more(hash, piece);
        length += piece.len;
    }
    return length < LEAST_LINE_BYTES ? NO_TERM : term_from(TERM_LINE, hash);
}

typedef enum { CHAR_OTHER, CHAR_LETTER, CHAR_IDEOGRAPH } CharClass;

static CharClass take_char(Str *rest) {
    unsigned char byte = (unsigned char)rest->data[0];
    if (isascii(byte)) {
        *rest = (Str){rest->data + 1, rest->len - 1};
        return isalnum(byte) || byte == '_' ? CHAR_LETTER : CHAR_OTHER;
    }
    uint32_t code = text_next_char(rest);
    if (code >= FIRST_IDEOGRAPH && code <= LAST_IDEOGRAPH)
        return CHAR_IDEOGRAPH;
    return code >= FIRST_LETTER && code < FIRST_SYMBOL ? CHAR_LETTER : CHAR_OTHER;
}

Str next_identifier(Str *rest) {
    Str start = *rest;
    CharClass first = CHAR_OTHER;
    while (rest->len && first == CHAR_OTHER) {
        start = *rest;
        first = take_char(rest);
    }
    for (Str ahead = *rest; first == CHAR_LETTER && ahead.len && take_char(&ahead) == CHAR_LETTER;)
        *rest = ahead;
    return (Str){start.data, first == CHAR_OTHER ? 0 : start.len - rest->len};
}

static bool begins_part(Str identifier, size_t at) {
    unsigned char before = (unsigned char)identifier.data[at - 1];
    unsigned char own = (unsigned char)identifier.data[at];
    if (own == '_' || !isdigit(own) != !isdigit(before))
        return true;
    bool is_followed_by_small = at + 1 < identifier.len && islower((unsigned char)identifier.data[at + 1]);
    return isupper(own) && (!isupper(before) || is_followed_by_small);
}

Str next_part(Str *identifier) {
    while (identifier->len && identifier->data[0] == '_')
        *identifier = str_skip(*identifier, 1);
    size_t end = MIN(identifier->len, 1);
    while (end < identifier->len && !begins_part(*identifier, end))
        end++;
    Str part = str_slice(*identifier, 0, end);
    *identifier = str_skip(*identifier, end);
    return part;
}
