#include "learn/reading.h"

#include "source/nodes.h"
#include "source/units.h"

#include <string.h>

/* The first that begins at the offset or after it. */
static uint32_t token_from(const Tokens *tokens, size_t offset) {
    size_t low = 0;
    for (size_t high = tokens->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (tokens->items[middle].span.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

static Range range_of(const Tokens *tokens, Span span) {
    return (Range){token_from(tokens, span.start), token_from(tokens, span.end)};
}

/* Up to its body; or its condition, where that comes last. */
static Span own_span(const Node *unit) {
    const Node *condition = node_child(unit, ROLE_CONDITION);
    for (const Node *node = unit + 1; node < node_end(unit); node++)
        if (node->kind == NODE_BLOCK || unit_is(node))
            return condition && condition > node ? condition->span : (Span){unit->span.start, node->span.start};
    return unit->span;
}

static bool is_value(const Node *node) {
    if (node->kind == NODE_NAME)
        return is_variable(node);
    bool is_named = node->role == ROLE_CALLEE || node->role == ROLE_OPERATOR;
    bool is_syntax = node->kind == NODE_ARGUMENTS || (node->kind == NODE_GROUP && unit_is(node->parent));
    return node->kind > NODE_NAME && !is_named && !is_syntax;
}

static bool is_worth_reading(const Language *language, const Node *unit, Range range) {
    bool is_heading = unit->kind == NODE_CLASS || (unit->kind == NODE_FUNCTION && !language->idioms->clauses);
    size_t count = range.end - range.first;
    return count > 0 && count <= MOST_LINE_TOKENS && !is_docstring(unit) && !is_heading && unit->kind != NODE_IMPORT &&
           unit->kind != NODE_MACRO;
}

/* False if it has bad syntax. */
static bool add_phrases(Arena *arena, const Node *unit, Line *line) {
    Arena scratch = {0};
    Nodes nodes = unit_nodes(&scratch, unit);
    Phrase *phrases = ARENA_NEW(&scratch, Phrase, nodes.count);
    Nodes taken = {0};
    bool is_sound = true;
    for (size_t i = 0; i < nodes.count; i++) {
        const Node *node = nodes.items[i];
        Range range = range_of(&line->reading->tokens, node->span);
        is_sound = is_sound && node->kind != NODE_ERROR;
        if (range.first < line->range.first || range.end > line->range.end || range.first == range.end)
            continue;
        uint32_t parent = 0;
        while (parent < taken.count && taken.items[parent] != node->parent)
            parent++;
        phrases[taken.count] = (Phrase){range, parent, is_value(node)};
        LIST_PUSH(&scratch, &taken, node);
    }
    line->phrases = memcpy(ARENA_NEW(arena, Phrase, taken.count), phrases, taken.count * sizeof *phrases);
    line->phrase_count = (uint32_t)taken.count;
    arena_release(&scratch);
    return is_sound;
}

const Reading *reading_of(Arena *arena, const Language *language, const SourceFile *source) {
    Reading *reading = ARENA_NEW(arena, Reading, 1);
    reading->tokens = words_read(arena, language, source);
    for (const Node *unit = source->root; unit < node_end(source->root); unit++) {
        if (!unit_is(unit))
            continue;
        Span span = own_span(unit);
        Line line = {.reading = reading, .range = range_of(&reading->tokens, span)};
        line.is_simple = span.start == unit->span.start && span.end == unit->span.end &&
                         node_holds_statements(unit->parent) && function_around(unit);
        if (is_worth_reading(language, unit, line.range) && add_phrases(arena, unit, &line))
            LIST_PUSH(arena, &reading->lines, line);
    }
    return reading;
}

const Reading *reading_of_text(Arena *arena, const Language *language, const Grammar *grammar, Str text) {
    if (text.len > MOST_READ_BYTES || !language_has_text(language, text))
        return ARENA_NEW(arena, Reading, 1);
    Arena scratch = {0};
    const Reading *reading = reading_of(arena, language, source_parse(&scratch, grammar, "", text));
    arena_release(&scratch);
    return reading;
}

const Line *reading_line(const Reading *reading, const Node *unit) {
    Range range = range_of(&reading->tokens, own_span(unit));
    for (const Line *line = reading->lines.items; line < reading->lines.items + reading->lines.count; line++)
        if (line->range.first == range.first && line->range.end == range.end)
            return line;
    return NULL;
}

Words reading_words(Arena *arena, const Reading *reading, Range range) {
    size_t count = range.end - range.first;
    Words words = {ARENA_NEW(arena, const Word *, count), count, count};
    for (size_t i = 0; i < count; i++)
        words.items[i] = reading->tokens.items[range.first + i].word;
    return words;
}
