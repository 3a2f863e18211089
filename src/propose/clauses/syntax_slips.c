/* The syntax errors that are Prolog's own: operators from other languages, a blank before a parenthesis, a capital on
 * a predicate's name, and a library whose operators are not loaded. */
#include "propose/clauses.h"
#include "source/lines.h"
#include "source/tokens.h"

#include <ctype.h>
#include <string.h>

enum { LINES_AROUND = 3 };

static const double PRIOR_OF_A_FOREIGN_TOKEN = 0.5;
static const double PRIOR_OF_AN_IMPORT = 0.6;

static const char *const foreign[][2] = {
    {"<=", "=<"},    {"=>", ">="},    {"!=", "\\="},    {"!=", "=\\="},  {"/=", "\\="},  {"<>", "\\="},
    {"=/=", "=\\="}, {"=!=", "=\\="}, {"#<=", "#=<"},   {"#!=", "#\\="}, {"&&", ","},    {"||", ";"},
    {" and ", ", "}, {" or ", " ; "}, {"not ", "\\+ "}, {"/+", "\\+"},   {"+\\", "\\+"}, {": -", ":-"},
    {":", ":-"},     {":=", ":-"},    {"-:", ":-"},     {";-", ":-"},    {"<-", ":-"},   {"->", "-->"},
    {":-", ","},     {",", "."},      {" % ", " mod "}, {"//", "%"},     {"|", ","},
};

static void add(Arena *arena, Slips *slips, Span span, const char *text, double prior, const char *summary) {
    LIST_PUSH(arena, slips, (ClauseSlip){{span, str_from(text)}, prior, summary});
}

static void look_at(Arena *arena, Str text, size_t at, Slips *slips) {
    Str rest = str_skip(text, at);
    for (size_t i = 0; i < COUNT(foreign); i++) {
        size_t length = strlen(foreign[i][0]);
        if (str_starts(rest, foreign[i][0]))
            add(arena, slips, (Span){at, at + length}, foreign[i][1], PRIOR_OF_A_FOREIGN_TOKEN / (length > 1 ? 1 : 2),
                "replace a token");
    }
    bool follows_word = at && is_word_byte(text.data[at - 1]);
    if (follows_word && str_starts(rest, " ("))
        add(arena, slips, (Span){at, at + 1}, "", PRIOR_OF_A_FOREIGN_TOKEN, "drop a blank before a parenthesis");
    size_t length = 0;
    while (length < rest.len && is_word_byte(rest.data[length]))
        length++;
    if (!follows_word && isupper((unsigned char)rest.data[0]) && str_starts(str_skip(rest, length), "("))
        add(arena, slips, (Span){at, at + 1}, str_format(arena, "%c", tolower((unsigned char)rest.data[0])),
            PRIOR_OF_A_FOREIGN_TOKEN, "begin a name with a small letter");
}

static void add_imports(Arena *arena, const Idioms *idioms, const SourceFile *source, Slips *slips) {
    const Node *first = node_first(source->root);
    size_t at = source->text.len - text_without_bom(source->text).len;
    if (node_is(first, NODE_DECLARATION))
        at = line_next(source->text, first->span.end);
    for (const char *const *row = idioms->clauses->imports; *row; row += 2)
        if (str_contains(source->text, str_from(row[0])) && !str_contains(source->text, str_from(row[1])))
            add(arena, slips, (Span){at, at}, str_format(arena, "%s%s", row[1], line_end_near(source->text, at)),
                PRIOR_OF_AN_IMPORT, "load a library");
}

Slips clauses_syntax_slips(Arena *arena, const Idioms *idioms, const SourceFile *source, long line) {
    Slips slips = {0};
    size_t end = source_line_span(source, line + LINES_AROUND).end;
    for (size_t at = source_line_span(source, MAX(line - LINES_AROUND, 1)).start; at < end; at++)
        look_at(arena, source->text, at, &slips);
    add_imports(arena, idioms, source, &slips);
    return slips;
}
