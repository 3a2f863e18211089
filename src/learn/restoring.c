#include "learn/restoring.h"

#include "source/layout.h"
#include "source/lines.h"
#include "source/tokens.h"

#include <string.h>

/* A token of the new line. */
typedef struct {
    Str text;         /* empty for a line break */
    const Token *old; /* that it is, or that it takes the place of; or NULL */
} Piece;
typedef LIST(Piece) Pieces;

static bool is_among(Str text, const char *characters) {
    return text.len == 1 && text.data[0] && strchr(characters, text.data[0]);
}

static bool is_reserved(const Idioms *idioms, Str text) {
    return idioms_sign(idioms, text) || (idioms->keywords && spelling_lists(idioms->keywords, text));
}

static bool ends_a_value(const Idioms *idioms, Str text) {
    if (text.len == 0)
        return false;
    char last = text.data[text.len - 1];
    return (is_word_byte(last) && !is_reserved(idioms, text)) || is_among((Str){&last, 1}, ")]\"'");
}

static bool joins_names(const Idioms *idioms, Str text) {
    return str_is(text, ".") || str_is(text, "::") || (str_is(text, "->") && !idioms->clauses);
}

static bool is_step(Str text) {
    return str_is(text, "++") || str_is(text, "--");
}

/* Between the piece at `at` and the one before it. */
static bool wants_blank(const Idioms *idioms, const Pieces *pieces, size_t at) {
    Str text = pieces->items[at].text;
    Str last = pieces->items[at - 1].text;
    bool is_prefix = is_among(last, "-+!~*&") || is_step(last);
    if (is_prefix && (at < 2 || !ends_a_value(idioms, pieces->items[at - 2].text)))
        return is_among(text, "-+");
    if (is_among(last, "([") || is_among(text, ")],;") || joins_names(idioms, last) || joins_names(idioms, text))
        return false;
    if (is_among(text, "([") || is_step(text))
        return !ends_a_value(idioms, last);
    return !(str_is(text, ":") && !idioms->type_words) &&
           !(idioms->clauses && (is_among(text, "|") || is_among(last, "|")));
}

/* A name for a name, or a sign for a sign, is spaced as that was. */
static bool can_stand_for(Str text, const Token *old) {
    return text.len && is_word_byte(text.data[0]) == is_word_byte(old->word->text.data[0]) &&
           !is_among(text, "()[],") && !is_among(old->word->text, "()[],");
}

static Pieces pieces_of(Arena *arena, const Line *line, SequenceDraft draft) {
    Pieces pieces = {0};
    const Token *token = line->reading->tokens.items + line->range.first;
    for (size_t i = 0; i + 1 < draft.count; i++) {
        Symbol symbol = draft.symbols[i];
        if (symbol == SYMBOL_KEEP) {
            LIST_PUSH(arena, &pieces, (Piece){token->word->text, token});
        } else if (symbol != SYMBOL_DROP) {
            Str text = subject_text(draft.subject, symbol);
            bool is_swap = i > 0 && draft.symbols[i - 1] == SYMBOL_DROP && draft.symbols[i + 1] == SYMBOL_KEEP;
            LIST_PUSH(arena, &pieces, (Piece){text, is_swap && can_stand_for(text, token - 1) ? token - 1 : NULL});
        }
        token += symbol == SYMBOL_KEEP || symbol == SYMBOL_DROP;
    }
    return pieces;
}

static Str spell(Arena *arena, const Idioms *idioms, Str text, const Pieces *pieces, size_t offset) {
    Buf line = {.arena = arena};
    for (size_t i = 0; i < pieces->count; i++) {
        const Piece *piece = &pieces->items[i];
        const Piece *last = i ? piece - 1 : NULL;
        if (last && last->old && piece->old == last->old + 1)
            buf_add(&line, str_slice(text, last->old->span.end, piece->old->span.start));
        else if (last && last->text.len && piece->text.len && wants_blank(idioms, pieces, i))
            buf_add_char(&line, ' ');
        buf_add(&line, piece->text.len ? piece->text : layout_new_line(arena, text, offset));
    }
    return buf_str(&line);
}

/* Its lines too, if it is alone on them. */
static Span span_to_remove(Str text, Span span) {
    Span lines = {line_start(text, span.start), line_next(text, span.end - 1)};
    Span code = span_trimmed(text, lines);
    return code.start == span.start && code.end == span.end ? lines : span;
}

bool restoring_edit(Arena *arena, const Idioms *idioms, Str text, const Line *line, SequenceDraft draft, Edit *out) {
    const Token *tokens = line->reading->tokens.items;
    Span span = {tokens[line->range.first].span.start, tokens[line->range.end - 1].span.end};
    Pieces pieces = pieces_of(arena, line, draft);
    *out = (Edit){pieces.count ? span : span_to_remove(text, span), spell(arena, idioms, text, &pieces, span.start)};
    return !str_equal(out->text, str_slice(text, span.start, span.end));
}
