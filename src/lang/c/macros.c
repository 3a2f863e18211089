/* tree-sitter takes a macro's body as plain text. So that the body can be repaired like other code, the parser is
 * shown `#define N (a + 1)` as `        N=(a + 1);`, with every byte in its place. */
#include "lang/c/c.h"
#include "source/lines.h"
#include "source/tokens.h"

#include <ctype.h>
#include <string.h>

/* Past the comment, string or character that starts at `at`, or else past one byte. */
static size_t past_token(Str text, size_t at) {
    Str rest = str_skip(text, at);
    if (str_starts(rest, "//"))
        return at + str_cut(&rest, '\n').len;
    if (str_starts(rest, "/*"))
        return at + MIN(str_find(str_skip(rest, 2), str_from("*/")), rest.len) + strlen("/**/");
    char quote = text.data[at++];
    if (quote != '"' && quote != '\'')
        return at;
    while (at < text.len && text.data[at] != quote && text.data[at] != '\n')
        at += text.data[at] == '\\' ? 2 : 1;
    return at + 1;
}

static bool is_expression(Str body) {
    static const char *const keywords[] = {"int",    "char",   "long",  "short",  "unsigned", "signed",        "float",
                                           "double", "struct", "const", "static", "extern",   "inline",        "void",
                                           "if",     "for",    "while", "do",     "return",   "__attribute__", NULL};
    Str first = {body.data, 0};
    while (first.len < body.len && is_word_byte(body.data[first.len]))
        first.len++;
    long depth = 0;
    for (size_t at = 0; at < body.len; at = past_token(body, at)) {
        depth += (body.data[at] == '(') - (body.data[at] == ')');
        if (strchr(";{}#\\", body.data[at]) || (body.data[at] == ',' && depth == 0))
            return false;
    }
    return body.len && depth == 0 && !spelling_lists(keywords, first);
}

static size_t skip_while(Str text, size_t at, bool (*holds)(char)) {
    while (at < text.len && holds(text.data[at]))
        at++;
    return at;
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static bool is_in_parameters(char byte) {
    return byte == '(' || byte == ',' || is_word_byte(byte) || is_blank(byte);
}

/* `line` runs from the `#` through the line's end, and `shown` is its place in the disguise. */
static void disguise_definition(Str line, char *shown) {
    size_t word = skip_while(line, 1, is_blank);
    if (!str_starts(str_skip(line, word), "define"))
        return;
    size_t name = skip_while(line, word + strlen("define"), is_blank);
    size_t gap = skip_while(line, name, is_word_byte);
    if (gap < line.len && line.data[gap] == '(')
        gap = skip_while(line, gap, is_in_parameters) + 1;
    size_t end = gap;
    while (end < line.len && !str_starts(str_skip(line, end), "//") && !str_starts(str_skip(line, end), "/*"))
        end = past_token(line, end);
    Str body = str_trim(str_slice(line, gap, MIN(end, line.len)));
    if (gap >= line.len || !is_blank(line.data[gap]) || !is_expression(body))
        return;
    size_t after = (size_t)(body.data - line.data) + body.len;
    if (after == line.len || !isspace((unsigned char)line.data[after]))
        return;
    memset(shown, ' ', name);
    shown[gap] = '=';
    shown[after] = ';';
}

Str c_disguise_macros(Arena *arena, Str source) {
    Str copy = str_copy(arena, source);
    long depth = 0;
    for (size_t at = 0; at < source.len; at = past_token(source, at)) {
        depth += (source.data[at] == '{') - (source.data[at] == '}');
        if (source.data[at] == '#' && depth == 0)
            disguise_definition(str_slice(source, at, line_next(source, at)), (char *)copy.data + at);
    }
    return copy;
}
