#include "issue/wording.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

static const double kind_weights[LINE_KIND_COUNT] = {
    [LINE_TITLE] = 2, [LINE_PROSE] = 1, [LINE_CODE] = 0.6, [LINE_LOG] = 0.1};
/* A line of a kind counts for less once the report has had so many, since a long one is mostly output. */
static const double PATIENT_LINES = 60;
/* Beside a word itself: the same as a name, where nothing shows it to be code; and a shortening of it. */
static const double PLAIN_NAME = 0.15;
static const double SHORTENING = 0.3;
enum { LEAST_SHORTENING = 3, MOST_SHORTENING = 6, LEAST_CUT = 3 };

/* Any report may have these, and in code they are mostly where errors are told of. */
static const char COMPLAINTS[] =
    "actual appear behavior behaviour bug cannot cause code correct correctly crash describe description error example"
    " exception expect expected fail failure fine fix follow get give go happen help incorrect instead issue know look make"
    " message need occur one output please problem python raise recent report reproduce result run say see seem show step"
    " stop thank thing think traceback trouble try two use version want way well work wrong";
static const double COMPLAINT = 0.2;

static const struct {
    const char *name; /* a part of an error's */
    unsigned hazards;
} errors[] = {
    {"IndexError", HAZARD_INDEX},
    {"IndexOutOfBounds", HAZARD_INDEX},
    {"KeyError", HAZARD_KEY},
    {"Assertion", HAZARD_ASSERTION},
    {"ZeroDivision", HAZARD_DIVISION},
    {"ArithmeticException", HAZARD_DIVISION},
    {"SIGFPE", HAZARD_DIVISION},
    {"TypeError", 0},
    {"ValueError", 0},
    {"AttributeError", 0},
    {"NameError", 0},
    {"RuntimeError", 0},
    {"NullPointerException", 0},
    {"IllegalArgumentException", 0},
    {"NoneType", 0},
};

/* What people say, and what code says for it. */
static const char *const synonyms[][2] = {
    {"text", "str"},       {"string", "text"},  {"integer", "int"},     {"number", "int"},       {"number", "num"},
    {"decimal", "float"},  {"boolean", "bool"}, {"folder", "dir"},      {"folder", "directory"}, {"dictionary", "dict"},
    {"address", "url"},    {"link", "url"},     {"character", "char"},  {"character", "chr"},    {"length", "len"},
    {"position", "index"}, {"index", "idx"},    {"add", "append"},      {"add", "insert"},       {"delete", "remove"},
    {"remove", "delete"},  {"read", "parse"},   {"load", "read"},       {"save", "write"},       {"date", "time"},
    {"setting", "option"}, {"option", "opt"},   {"parameter", "arg"},   {"argument", "param"},   {"message", "msg"},
    {"context", "ctx"},    {"source", "src"},   {"destination", "dst"}, {"format", "fmt"},       {"largest", "max"},
    {"smallest", "min"},   {"compare", "cmp"},  {"equal", "eq"},        {"missing", "null"},     {"buffer", "buf"},
};
static const double SYNONYM = 0.5;

typedef struct {
    Arena *arena;
    Query *query;
    Stemmer *stemmer;
    LineKind kind, title_kind; /* with no title, all the prose stands for one */
    double weight;             /* of the line at hand */
    Str last_part;
    Term last_word, last_pair;
} Wording;

static void add_term(const Wording *wording, Term term, TermKind kind, double share) {
    if (term == NO_TERM)
        return;
    QueryTerm *own = query_term(wording->arena, wording->query, term, kind);
    own->weight += wording->weight * share;
    own->is_in_title = own->is_in_title || (wording->kind == wording->title_kind && (share == 1 || kind == TERM_NAME));
}

/* Code says `dir` for directory, and `timezone` for time zone. */
static void add_spellings(const Wording *wording, Str part) {
    for (size_t length = LEAST_SHORTENING; length <= MOST_SHORTENING && length + LEAST_CUT <= part.len; length++)
        add_term(wording, term_of_word(wording->stemmer, str_slice(part, 0, length)), TERM_WORD, SHORTENING);
    Str joined = str_from(str_format(wording->arena, "%.*s%.*s", STR_ARGS(wording->last_part), STR_ARGS(part)));
    if (wording->last_part.len)
        add_term(wording, term_of_word(wording->stemmer, joined), TERM_WORD, 1);
}

static void add_words(Wording *wording, Str identifier) {
    for (Str part = next_part(&identifier); part.len; part = next_part(&identifier)) {
        Term word = term_of_word(wording->stemmer, part);
        if (word == NO_TERM)
            continue;
        add_term(wording, word, TERM_WORD, 1);
        if (wording->kind <= LINE_PROSE)
            add_spellings(wording, part);
        if (wording->last_pair != NO_TERM)
            add_term(wording, term_of_phrase(wording->last_pair, word), TERM_PHRASE, 1);
        wording->last_pair = wording->last_word == NO_TERM ? NO_TERM : term_of_pair(wording->last_word, word);
        add_term(wording, wording->last_pair, TERM_PAIR, 1);
        wording->last_word = word;
        wording->last_part = part;
    }
}

/* By its own form, or by what stands beside it. */
static bool looks_like_code(Str line, Str identifier) {
    size_t start = (size_t)(identifier.data - line.data);
    Str after = str_skip(line, start + identifier.len);
    size_t backticks = 0;
    for (size_t i = 0; i < start; i++)
        backticks += line.data[i] == '`';
    bool is_member = start > 0 && line.data[start - 1] == '.';
    bool has_member = after.len > 1 && after.data[0] == '.' && isalpha((unsigned char)after.data[1]);
    bool has_arity = after.len > 1 && after.data[0] == '/' && isdigit((unsigned char)after.data[1]);
    Str rest = identifier;
    bool has_parts = next_part(&rest).len < identifier.len;
    return backticks % 2 || is_member || has_member || has_arity || has_parts || str_starts(after, "(");
}

/* The words in the name of a standard error say how the code fails, and not which code. */
static bool take_error(const Wording *wording, Str identifier) {
    for (size_t i = 0; i < COUNT(errors); i++) {
        if (str_contains(identifier, str_from(errors[i].name))) {
            wording->query->hazards |= errors[i].hazards;
            return true;
        }
    }
    return false;
}

static void add_synonyms(Wording *wording) {
    double weights[COUNT(synonyms)];
    for (size_t i = 0; i < COUNT(synonyms); i++) {
        const QueryTerm *said = query_find(wording->query, term_of_word(wording->stemmer, str_from(synonyms[i][0])));
        weights[i] = said ? MIN(said->weight, 1) : 0;
    }
    for (size_t i = 0; i < COUNT(synonyms); i++) {
        Str word = str_from(synonyms[i][1]);
        wording->weight = weights[i];
        if (weights[i] > 0)
            add_term(wording, term_of_word(wording->stemmer, word), TERM_WORD, SYNONYM);
    }
}

static void discount_complaints(const Wording *wording) {
    for (Str rest = str_from(COMPLAINTS); rest.len;) {
        QueryTerm *term = query_find(wording->query, term_of_word(wording->stemmer, str_cut(&rest, ' ')));
        if (term) {
            term->weight = MIN(term->weight, COMPLAINT);
            term->is_in_title = false;
        }
    }
}

static void add_line(Wording *wording, Str line) {
    static const double CAPITALISED_NAME = 0.5;
    Str rest = line;
    for (Str identifier = next_identifier(&rest); identifier.len; identifier = next_identifier(&rest)) {
        double share = isupper((unsigned char)identifier.data[0]) ? CAPITALISED_NAME : PLAIN_NAME;
        if (wording->kind > LINE_PROSE || looks_like_code(line, identifier))
            share = 1;
        if (share == 1 || term_of_word(wording->stemmer, identifier) != NO_TERM)
            add_term(wording, term_of_name(identifier), TERM_NAME, share);
        if (!take_error(wording, identifier))
            add_words(wording, identifier);
    }
}

/* Without what a diff, a listing or a traceback puts before it. */
static Str quoted_code(Str line) {
    while (line.len && strchr(" \t-+>|0123456789", line.data[0]))
        line = str_skip(line, 1);
    return line;
}

void wording_add_terms(Arena *arena, const Report *report, Query *query) {
    Wording wording = {.arena = arena, .query = query, .stemmer = stemmer_open(arena), .last_part = str_from("")};
    wording.title_kind = report->lines.items[0].kind == LINE_TITLE ? LINE_TITLE : LINE_PROSE;
    double lines_of_kind[LINE_KIND_COUNT] = {0};
    for (const ReportLine *line = report->lines.items; line < report->lines.items + report->lines.count; line++) {
        lines_of_kind[line->kind]++;
        double lateness = MAX(lines_of_kind[line->kind] / PATIENT_LINES, 1);
        wording.kind = line->kind;
        wording.weight = kind_weights[line->kind] / (lateness * lateness);
        add_line(&wording, line->text);
        wording.weight = 1;
        add_term(&wording, term_of_line(quoted_code(line->text)), TERM_LINE, 1);
    }
    add_synonyms(&wording);
    discount_complaints(&wording);
    stemmer_close(wording.stemmer);
    for (QueryTerm *term = query->terms.items; term < query->terms.items + query->terms.count; term++)
        term->weight = 3 * term->weight / (term->weight + 2); /* saying it again adds ever less */
}
