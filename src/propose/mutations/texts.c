/* The wrong string: one that a test wanted otherwise, a format, or a regular expression. */
#include "propose/mutations/families.h"
#include "source/compare.h"
#include "source/tokens.h"

#include <ctype.h>
#include <string.h>

enum { MOST_TOKENS = 2000, MOST_CHANGED_BYTES = 40, MOST_LITERAL_BYTES = 400 };

static const double PRIOR_AS_EXPECTED = 0.3;
static const double PRIOR_SLIP = 0.04;
static const double PRIOR_EDGE = 0.01; /* a blank or a line end, at either end */
static const double PRIOR_REGEX = 0.04;

/* What stands between the quotes. */
static Span content_of(const Node *string) {
    Str text = string->text;
    size_t open = 0;
    while (open < text.len && text.data[open] != '"' && text.data[open] != '\'')
        open++;
    size_t quotes =
        text.len >= open + 6 && text.data[open + 1] == text.data[open] && text.data[open + 2] == text.data[open] ? 3
                                                                                                                 : 1;
    if (text.len < open + 2 * quotes)
        return (Span){string->span.end, string->span.end};
    return (Span){string->span.start + open + quotes, string->span.end - quotes};
}

static Str text_in(const Spot *spot, Span span) {
    return str_slice(spot->source->text, span.start, span.end);
}

static Str escaped(const Spot *spot, Str text, char quote) {
    Buf out = {.arena = spot->arena};
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.data[i];
        if (byte == '\n' || byte == '\t')
            buf_add_text(&out, byte == '\n' ? "\\n" : "\\t");
        else
            buf_format(&out, "%s%c", byte == quote || byte == '\\' ? "\\" : "", byte);
    }
    return buf_str(&out);
}

/* The length of the format's directive or hole that `text` begins with, or 0. */
static size_t directive_length(Str text) {
    size_t length = 1;
    if (text.data[0] == '{')
        return MIN(str_find(text, str_from("}")), text.len - 1) + 1;
    while (text.data[0] == '%' && length < text.len && strchr("0123456789.-+lhz#", text.data[length]))
        length++;
    return text.data[0] == '%' && length < text.len && isalpha((unsigned char)text.data[length]) ? length + 1 : 0;
}

typedef LIST(Span) Spans;

/* The runs of a string that are printed as they stand. */
static Spans plain_runs(const Spot *spot, Span content) {
    Spans runs = {0};
    size_t start = content.start;
    for (size_t at = start; at <= content.end;) {
        size_t skipped = at < content.end ? directive_length(text_in(spot, (Span){at, content.end})) : 1;
        if (skipped && at > start)
            LIST_PUSH(spot->arena, &runs, (Span){start, at});
        at += MAX(skipped, 1);
        start = skipped ? at : start;
    }
    return runs;
}

static size_t offset_of(const StrList *tokens, Str text, size_t index) {
    return index < tokens->count ? (size_t)(tokens->items[index].data - text.data) : text.len;
}

/* The edits that turn what a test got into what it wanted. */
static Edits differences(const Spot *spot, Str actual, Str expected) {
    StrList old = tokens_of(spot->arena, actual);
    StrList new = tokens_of(spot->arena, expected);
    Edits edits = {0};
    Changes changes = old.count + new.count < MOST_TOKENS ? compare_lines(spot->arena, &old, &new) : (Changes){0};
    for (const Change *change = changes.items; change < changes.items + changes.count; change++) {
        Span span = {offset_of(&old, actual, change->old.start), offset_of(&old, actual, change->old.end)};
        Str text = str_slice(expected, offset_of(&new, expected, change->new.start),
                             offset_of(&new, expected, change->new.end));
        LIST_PUSH(spot->arena, &edits, (Edit){span, text});
    }
    return edits;
}

static bool has_digit(Str text) {
    for (size_t i = 0; i < text.len; i++)
        if (isdigit((unsigned char)text.data[i]))
            return true;
    return false;
}

/* A number in the expected text is more likely a result than part of the wording, and to copy it would be cheating. */
static void follow_mismatch(const Spot *spot, const Node *string, const Mismatch *mismatch) {
    char quote = string->text.data[string->text.len - 1];
    Spans runs = plain_runs(spot, content_of(string));
    Str actual = escaped(spot, mismatch->actual, quote);
    Edits wanted = differences(spot, mismatch->actual, mismatch->expected);
    Edits edits = {0};
    for (const Span *run = runs.items; run < runs.items + runs.count; run++) {
        size_t at = str_find(actual, text_in(spot, *run));
        for (size_t i = 0; at != SIZE_MAX && i < wanted.count; i++) {
            Edit edit = wanted.items[i];
            Span span = {escaped(spot, str_slice(mismatch->actual, 0, edit.span.start), quote).len,
                         escaped(spot, str_slice(mismatch->actual, 0, edit.span.end), quote).len};
            if (!span_contains((Span){at, at + run->end - run->start}, span) || edit.text.len > MOST_CHANGED_BYTES ||
                has_digit(edit.text))
                continue;
            edit = (Edit){{run->start + span.start - at, run->start + span.end - at}, escaped(spot, edit.text, quote)};
            offer_edits(spot, &edit, 1, PRIOR_AS_EXPECTED / 4, "word a text as the test expects");
            LIST_PUSH(spot->arena, &edits, edit);
        }
    }
    offer_edits(spot, edits.items, edits.count, PRIOR_AS_EXPECTED, "word a text as the test expects");
}

/* The last statement of the function that only passes a plain string to a call; its string, or NULL. */
static const Node *last_message(const Spot *spot) {
    const Node *found = NULL;
    for (const Node *node = spot->function; node && node < node_end(spot->function); node++)
        if (node->kind == NODE_STRING && node->parent->kind == NODE_ARGUMENTS && count_children(node->parent) == 1 &&
            node->parent->parent->parent->kind == NODE_STATEMENT)
            found = node;
    return found;
}

StrList missing_messages(const Spot *spot) {
    const Evidence *evidence = spot->pantry->task->evidence;
    const Node *string = evidence->mismatches.count ? last_message(spot) : NULL;
    StrList messages = {0};
    for (size_t i = 0; string && i < evidence->mismatches.count; i++) {
        const Mismatch *mismatch = &evidence->mismatches.items[i];
        Edit gap = edit_between(mismatch->actual, mismatch->expected);
        Str words = str_trim(gap.text);
        if (gap.span.start < gap.span.end || !str_contains(words, str_from(" ")) || has_digit(words) ||
            words.len > 2 * MOST_CHANGED_BYTES)
            continue;
        const Node *statement = unit_of(string);
        Span content = content_of(string);
        bool ends_lines = !spelling_lists(spot->idioms->line_printers, call_name(string->parent->parent));
        Edit wording = {{content.start - statement->span.start, content.end - statement->span.start},
                        escaped(spot, ends_lines ? gap.text : words, string->text.data[string->text.len - 1])};
        LIST_PUSH(spot->arena, &messages, edits_apply(spot->arena, statement->text, &(Edits){&wording, 1, 1}));
    }
    return messages;
}

/* Each occurrence of each pair's first, on its own and all at once. */
static void apply_slips(const Spot *spot, Span content, const char *const *pairs, double prior, const char *summary) {
    for (; pairs[0]; pairs += 2) {
        Edits edits = {0};
        for (size_t at = content.start; at < content.end; at++)
            if (str_starts(text_in(spot, (Span){at, content.end}), pairs[0]))
                LIST_PUSH(spot->arena, &edits, (Edit){{at, at + strlen(pairs[0])}, str_from(pairs[1])});
        for (size_t i = 0; i < edits.count; i++)
            offer_edits(spot, &edits.items[i], 1, prior, summary);
        if (edits.count > 1)
            offer_together(spot, &edits, prior / 2, summary);
    }
}

/* A width, a precision or a count of repeats. */
static void change_counts(const Spot *spot, Span content) {
    const char *text = spot->source->text.data;
    for (size_t at = content.start + 1; at < content.end; at++) {
        if (!isdigit((unsigned char)text[at]) || !strchr("%.:{,0<>", text[at - 1]))
            continue;
        for (int step = -1; step <= 1; step += 2)
            if (isdigit(text[at] + step))
                offer_text(spot, (Span){at, at + 1}, (Str){&(char){(char)(text[at] + step)}, 1}, PRIOR_SLIP,
                           "change a count in a text");
    }
}

static void change_edges(const Spot *spot, Span content) {
    static const char *const edges[] = {" ", "\\n"};
    Str text = text_in(spot, content);
    for (size_t i = 0; i < COUNT(edges); i++) {
        size_t length = strlen(edges[i]);
        Edit edit = {{content.end, content.end}, str_from(edges[i])};
        if (str_ends(text, edges[i]))
            edit = (Edit){{content.end - length, content.end}, str_from("")};
        offer_edits(spot, &edit, 1, PRIOR_EDGE, "change the end of a text");
        edit = (Edit){{content.start, content.start}, str_from(edges[i])};
        if (str_starts(text, edges[i]))
            edit = (Edit){{content.start, content.start + length}, str_from("")};
        offer_edits(spot, &edit, 1, PRIOR_EDGE / 2, "change the start of a text");
    }
}

static void change_regex(const Spot *spot, Span content) {
    static const char *const slips[] = {"*",   "+",   "+",   "*",      "+",   "",       "?",   "",       "*",   "*?",
                                        "+",   "+?",  "?",   "*",      "?",   "+",      "^",   "",       "$",   "",
                                        ".",   "\\.", "\\d", "\\w",    "\\w", "\\d",    "\\w", "\\S",    "\\s", "\\S",
                                        " ",   "\\s", "a-z", "a-zA-Z", "A-Z", "A-Za-z", "a-z", "a-z0-9", "1-9", "0-9",
                                        "0-9", "1-9", "[",   "[^",     "(",   "(?:",    "(?:", "(",      NULL};
    static const char *const quantifiers[] = {"+", "*", "?"};
    const char *summary = "change a regular expression";
    const char *text = spot->source->text.data;
    apply_slips(spot, content, slips, PRIOR_REGEX, summary);
    offer_text(spot, (Span){content.start, content.start}, str_from("^"), PRIOR_REGEX, summary);
    offer_text(spot, (Span){content.end, content.end}, str_from("$"), PRIOR_REGEX, summary);
    bool is_in_set = false;
    for (size_t at = content.start; at < content.end; at++) {
        bool is_class = text[at] == '\\' || text[at] == ']' || text[at] == '.' || text[at] == ')';
        bool ends_an_atom = is_class || !strchr("(|^$*+?{}[", text[at]);
        is_in_set = text[at] == '[' || (is_in_set && text[at] != ']');
        at += text[at] == '\\';
        if (is_in_set || !ends_an_atom || at >= content.end || strchr("*+?{", text[at + 1]))
            continue;
        for (size_t i = 0; i < COUNT(quantifiers); i++)
            offer_text(spot, (Span){at + 1, at + 1}, str_from(quantifiers[i]),
                       PRIOR_REGEX * (is_class ? 2 : 0.5) / (double)(i + 1), summary);
    }
}

static bool is_regex(const Spot *spot, const Node *string) {
    const Node *call = node_above(string, NODE_CALL);
    bool is_given = call && spelling_lists(spot->idioms->regex_calls, call_name(call)) && string->text.len > 3;
    return is_given || str_starts(string->text, "r");
}

void mutate_texts(const Spot *spot) {
    const Evidence *evidence = spot->pantry->task->evidence;
    for (size_t i = 0; i < spot->values.count; i++) {
        const Node *string = spot->values.items[i];
        if (string->kind != NODE_STRING || string->text.len > MOST_LITERAL_BYTES || spot->unit->kind == NODE_THROW)
            continue;
        Span content = content_of(string);
        for (size_t j = 0; j < evidence->mismatches.count && spot->most > PRIOR_AS_EXPECTED / 4; j++)
            follow_mismatch(spot, string, &evidence->mismatches.items[j]);
        apply_slips(spot, content, spot->idioms->text_slips, PRIOR_SLIP, "change a format");
        change_counts(spot, content);
        change_edges(spot, content);
        if (is_regex(spot, string))
            change_regex(spot, content);
    }
}
