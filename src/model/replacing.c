/* Search and replace by lines. Models drop blank lines and change indentation, so neither counts in the search. */
#include "model/edits.h"
#include "source/lines.h"
#include "source/tokens.h"

enum { TAB_COLUMNS = 4 };

static bool is_blank(Str line) {
    return str_trim(line).len == 0;
}

long indent_columns(Str line) {
    Str indent = line_indent(line, 0);
    long columns = 0;
    for (size_t i = 0; i < indent.len; i++)
        columns += indent.data[i] == '\t' ? TAB_COLUMNS : 1;
    return columns;
}

Str line_shifted(Arena *arena, Str line, long columns, Str like) {
    if (is_blank(line))
        return str_from("");
    long width = MAX(indent_columns(line) + columns, 0);
    Buf shifted = {.arena = arena};
    for (bool has_tabs = str_contains(like, str_from("\n\t")); has_tabs && width >= TAB_COLUMNS; width -= TAB_COLUMNS)
        buf_add_char(&shifted, '\t');
    buf_format(&shifted, "%*s", (int)width, "");
    buf_add(&shifted, str_skip(line, line_indent(line, 0).len));
    return buf_str(&shifted);
}

/* The lines of the text that a search was matched with, one for each of its own. */
typedef struct {
    Span span; /* without the last line's end */
    StrList lines;
    bool is_exact;
} Match;

static bool match_at(Arena *arena, Str text, size_t at, const StrList *wanted, Match *out) {
    *out = (Match){.span.start = at, .is_exact = true};
    for (; out->lines.count < wanted->count && at < text.len; at = line_next(text, at)) {
        Str line = line_without_end(str_slice(text, at, line_next(text, at)));
        if (is_blank(line) && out->lines.count)
            continue;
        Str own = wanted->items[out->lines.count];
        if (!str_equal(str_trim(line), str_trim(own)))
            return false;
        out->is_exact = out->is_exact && indent_columns(line) == indent_columns(own);
        out->span.end = at + line.len;
        LIST_PUSH(arena, &out->lines, line);
    }
    return out->lines.count == wanted->count;
}

static size_t distance(Span span, size_t focus) {
    if (focus < span.start)
        return span.start - focus;
    return focus > span.end ? focus - span.end : 0;
}

static bool is_better(const Match *match, const Match *other, size_t focus) {
    if (distance(other->span, focus) == 0 || distance(match->span, focus) == 0 || match->is_exact == other->is_exact)
        return distance(match->span, focus) < distance(other->span, focus);
    return match->is_exact;
}

static bool find_lines(Arena *arena, Str text, size_t focus, const StrList *wanted, Match *best) {
    bool is_found = false;
    for (size_t at = text.len - text_without_bom(text).len; at < text.len; at = line_next(text, at)) {
        Match match;
        if (match_at(arena, text, at, wanted, &match) && (!is_found || is_better(&match, best, focus))) {
            *best = match;
            is_found = true;
        }
    }
    return is_found;
}

/* A line that the replacement keeps stays as it is in the text. A first line may have lost its indentation alone. */
static Str placed(Arena *arena, Str text, Str line, bool is_first, const StrList *wanted, const Match *match) {
    for (size_t i = 0; i < wanted->count; i++)
        if (str_equal(line, wanted->items[i]) && (i > 0 || is_first))
            return match->lines.items[i];
    size_t guide = is_first ? 0 : wanted->count - 1;
    return line_shifted(arena, line, indent_columns(match->lines.items[guide]) - indent_columns(wanted->items[guide]),
                        text);
}

static StrList without_outer_blanks(StrList lines) {
    while (lines.count && is_blank(lines.items[lines.count - 1]))
        lines.count--;
    while (lines.count && is_blank(lines.items[0]))
        lines = (StrList){lines.items + 1, lines.count - 1, 0};
    return lines;
}

static void splice(Arena *arena, Str *text, Span span, Str with) {
    *text = edits_apply(arena, *text, &(Edits){&(Edit){span, with}, 1, 1});
}

static bool splits_word(Str text, size_t at) {
    return at > 0 && at < text.len && is_word_byte(text.data[at - 1]) && is_word_byte(text.data[at]);
}

static bool replace_within_line(Arena *arena, Str *text, size_t focus, Str old, Str new) {
    Span best = {0};
    for (size_t at = 0, step; (step = str_find(str_skip(*text, at), old)) != SIZE_MAX; at += step + 1) {
        Span span = {at + step, at + step + old.len};
        bool is_nearer = !best.end || distance(span, focus) < distance(best, focus);
        if (is_nearer && !splits_word(*text, span.start) && !splits_word(*text, span.end))
            best = span;
    }
    if (best.end)
        splice(arena, text, best, new);
    return best.end > 0;
}

bool replace_lines(Arena *arena, Str *text, size_t focus, const Replacement *replacement) {
    StrList wanted = {0};
    for (size_t i = 0; i < replacement->search.count; i++)
        if (!is_blank(replacement->search.items[i]))
            LIST_PUSH(arena, &wanted, replacement->search.items[i]);
    StrList lines = without_outer_blanks(replacement->replace);
    Match match = {0};
    if (wanted.count == 0)
        return false;
    if (!find_lines(arena, *text, focus, &wanted, &match))
        return wanted.count == 1 && lines.count == 1 &&
               replace_within_line(arena, text, focus, str_trim(wanted.items[0]), str_trim(lines.items[0]));
    Buf new = {.arena = arena};
    for (size_t i = 0; i < lines.count; i++) {
        buf_add_text(&new, i ? line_end_near(*text, match.span.start) : "");
        buf_add(&new, placed(arena, *text, lines.items[i], i == 0, &wanted, &match));
    }
    if (lines.count == 0)
        match.span.end = line_next(*text, match.span.end);
    splice(arena, text, match.span, buf_str(&new));
    return true;
}
