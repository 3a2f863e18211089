#include "model/excerpts.h"

#include "source/lines.h"
#include "source/nodes.h"
#include "source/units.h"

#include <string.h>

enum { MOST_EXCERPTS = 4, MOST_SUSPECTS = 200, LEAST_BYTES = 300, CONTEXT_LINES = 10 };
/* Each is a divisor of the room that there is. */
enum { SHARE_OF_A_WHOLE_FILE = 3, SHARE_OF_ONE_EXCERPT = 2, SHARE_OF_IMPORTS = 12 };
static const double LEAST_SHARE_OF_SUSPICION = 0.2;

const char *definition_name(Arena *arena, const Language *language, const Node *function) {
    if (language->element)
        return language->element(arena, function);
    const Node *name = declared_name(function);
    return name ? str_copy(arena, name->text).data : "";
}

static bool is_clause_of(Arena *arena, const Language *language, const Node *node, const char *name) {
    return node && node->kind == NODE_FUNCTION && strcmp(definition_name(arena, language, node), name) == 0;
}

Span definition_span(Arena *arena, const Language *language, const Node *function) {
    if (!language->idioms->clauses)
        return function->span;
    const char *name = definition_name(arena, language, function);
    const Node *first = node_first(function->parent);
    const Node *last = function;
    for (const Node *node = first; node != function; node = node_next(node))
        if (!is_clause_of(arena, language, node, name))
            first = node_next(node);
    while (is_clause_of(arena, language, node_next(last), name))
        last = node_next(last);
    return (Span){first->span.start, last->span.end};
}

static Span whole_lines(Str text, Span span) {
    return (Span){line_start(text, span.start), line_next(text, span.end - (span.end > span.start))};
}

static Span lines_around(Str text, size_t focus) {
    Span lines = whole_lines(text, (Span){focus, focus});
    for (size_t i = 0; i < CONTEXT_LINES; i++)
        lines = whole_lines(text, (Span){lines.start - (lines.start > 0), MIN(lines.end + 1, text.len)});
    return lines;
}

static Span region_of(Arena *arena, const Task *task, const SourceFile *source, Span suspect, size_t focus,
                      Width width) {
    const Node *node = node_at(source->root, suspect);
    const Node *function = NULL;
    for (const Node *outer = node; outer; outer = outer->parent)
        function = outer->kind == NODE_FUNCTION ? outer : function;
    if (!function && width == WIDTH_USUAL)
        return (Span){0, source->text.len};
    if (!function || width == WIDTH_LINES)
        return lines_around(source->text, focus);
    Span lines = whole_lines(source->text, definition_span(arena, task->language, function));
    return (Span){line_preface(source->text, lines.start), lines.end};
}

/* It grows a line at a time from the focus, and more readily upwards, where the values come from. */
static Span window_in(Str text, Span region, size_t focus, size_t most_bytes) {
    Span window = whole_lines(text, (Span){focus, focus});
    for (size_t step = 0; window.start > region.start || window.end < region.end; step++) {
        Span wider = window;
        if (window.start > region.start && (step % 3 != 0 || window.end >= region.end))
            wider.start = line_start(text, window.start - 1);
        else
            wider.end = line_next(text, window.end);
        if (wider.end - wider.start > most_bytes)
            break;
        window = wider;
    }
    return window;
}

/* What is left of a region around the focus, between the excerpts that there are. Empty if one of them has it. */
static Span unclaimed(const Excerpts *taken, const SourceFile *source, Span region, size_t focus) {
    for (const Excerpt *other = taken->items; other < taken->items + taken->count; other++) {
        if (other->source != source)
            continue;
        if (other->span.end <= focus)
            region.start = MAX(region.start, other->span.end);
        else if (other->span.start > focus)
            region.end = MIN(region.end, other->span.start);
        else
            return (Span){0};
    }
    return region;
}

static void add_imports(Arena *arena, Excerpts *excerpts, size_t most_bytes) {
    const SourceFile *source = excerpts->items[0].source;
    Span span = {0};
    for (const Node *node = node_first(source->root); node && node->kind != NODE_FUNCTION; node = node_next(node))
        if (node->kind == NODE_IMPORT && (!span.end || node->span.end - span.start <= most_bytes))
            span = (Span){span.end ? span.start : node->span.start, node->span.end};
    if (span.end == 0 || span.end - span.start > most_bytes)
        return;
    size_t focus = span.start;
    span = unclaimed(excerpts, source, whole_lines(source->text, span), focus);
    if (span.end > span.start)
        LIST_PUSH(arena, excerpts, (Excerpt){source, span, focus});
}

Excerpts excerpts_choose(Arena *arena, const Task *task, const Suspects *suspects, Width width, size_t most_bytes) {
    Excerpts excerpts = {0};
    size_t room = most_bytes;
    for (size_t i = 0; i < MIN(suspects->count, MOST_SUSPECTS) && excerpts.count < MOST_EXCERPTS; i++) {
        const Suspect *suspect = &suspects->items[i];
        if (excerpts.count &&
            (room < LEAST_BYTES || suspect->score < suspects->items[0].score * LEAST_SHARE_OF_SUSPICION))
            break;
        const SourceFile *source = shelf_get(task->shelf, suspect->file);
        if (!source || source->text.len == 0)
            continue;
        size_t focus = suspect->line ? source_line_span(source, suspect->line).start : suspect->span.start;
        focus = MIN(focus, source->text.len - 1);
        bool is_small = source->text.len <= MIN(room, most_bytes / SHARE_OF_A_WHOLE_FILE);
        bool is_whole = width == WIDTH_FILE ? excerpts.count == 0 : width == WIDTH_USUAL && is_small;
        Span region =
            is_whole ? (Span){0, source->text.len} : region_of(arena, task, source, suspect->span, focus, width);
        region = unclaimed(&excerpts, source, region, focus);
        if (region.end <= region.start)
            continue;
        Span span =
            window_in(source->text, region, focus, is_whole ? room : MIN(room, most_bytes / SHARE_OF_ONE_EXCERPT));
        if (span.end - span.start > most_bytes)
            continue;
        room -= MIN(room, span.end - span.start);
        LIST_PUSH(arena, &excerpts, (Excerpt){source, span, focus});
    }
    if (excerpts.count && width != WIDTH_DEFINITION)
        add_imports(arena, &excerpts, most_bytes / SHARE_OF_IMPORTS);
    return excerpts;
}
