/* Whole definitions in a reply. The helpers and imports that they need come with them, and all else is left. */
#include "model/edits.h"
#include "source/layout.h"
#include "source/lines.h"
#include "source/nodes.h"
#include "source/tokens.h"
#include "source/units.h"

#include <string.h>

typedef struct {
    const SourceFile *listing;
    const Node *node;
    Span span;
    const char *name;
} Piece;
typedef LIST(Piece) Pieces;

typedef struct {
    Arena *arena;
    const Task *task;
    const Excerpts *shown;
    Pieces definitions, imports;
} Rewriting;

/* Whether a line goes on with a string, whose blanks are its text. */
static bool continues_string(const SourceFile *listing, Str line) {
    size_t start = (size_t)(line.data - listing->text.data);
    return start > 0 && layout_is_in_string(listing->root, start - 1);
}

static Str dedented(Arena *arena, const Grammar *grammar, Str code) {
    const SourceFile *listing = source_parse(arena, grammar, "", code);
    StrList lines = lines_split(arena, code);
    long columns = -1;
    Buf text = {.arena = arena};
    for (size_t i = 0; i < lines.count; i++) {
        Str line = line_without_end(lines.items[i]);
        if (columns < 0 && str_trim(line).len)
            columns = indent_columns(line);
        if (columns > 0 && !continues_string(listing, line))
            line = line_shifted(arena, line, -columns, str_from(""));
        buf_format(&text, "%.*s\n", STR_ARGS(line));
    }
    return buf_str(&text);
}

static void read_listing(Rewriting *rewriting, Str code) {
    Arena *arena = rewriting->arena;
    const Language *language = rewriting->task->language;
    const Grammar *grammar = rewriting->task->shelf->grammar;
    const SourceFile *listing = source_parse(arena, grammar, "", dedented(arena, grammar, code));
    size_t covered = 0;
    for (const Node *node = listing->root; node < node_end(listing->root); node++) {
        if (node->span.start < covered || (node->kind != NODE_FUNCTION && node->kind != NODE_IMPORT))
            continue;
        if (node->kind == NODE_IMPORT) {
            LIST_PUSH(arena, &rewriting->imports, (Piece){listing, node, span_trimmed(listing->text, node->span), ""});
            continue;
        }
        Piece piece = {listing, node, definition_span(arena, language, node), definition_name(arena, language, node)};
        covered = piece.span.end;
        if (piece.name[0])
            LIST_PUSH(arena, &rewriting->definitions, piece);
    }
}

/* A reply may leave out the class around a method. */
static bool are_of_other_classes(const Node *node, const Node *other) {
    const Node *name = declared_name(node_above(node, NODE_CLASS));
    const Node *other_name = declared_name(node_above(other, NODE_CLASS));
    return name && other_name && !str_equal(name->text, other_name->text);
}

/* 0 unless the node is the piece's namesake. */
static int likeness(const Rewriting *rewriting, const SourceFile *source, const Node *node, const Piece *piece) {
    enum { NAMESAKE = 1, SHOWN = 2, SAME_PARAMETERS = 4, NO_OTHER_CLASS = 8 };
    if (node->kind != NODE_FUNCTION ||
        strcmp(definition_name(rewriting->arena, rewriting->task->language, node), piece->name) != 0)
        return 0;
    bool is_shown = false;
    for (size_t i = 0; i < rewriting->shown->count; i++) {
        const Excerpt *excerpt = &rewriting->shown->items[i];
        is_shown = is_shown || (excerpt->source == source && excerpt->span.start < node->span.end &&
                                node->span.start < excerpt->span.end);
    }
    const Node *own = declared_parameters(node);
    const Node *theirs = declared_parameters(piece->node);
    bool is_alike = is_shown && own && theirs && str_equal(own->text, theirs->text);
    int score = NAMESAKE + (is_shown ? SHOWN : 0) + (is_alike ? SAME_PARAMETERS : 0);
    return are_of_other_classes(node, piece->node) ? score : score + NO_OTHER_CLASS;
}

typedef struct {
    const SourceFile *source; /* NULL if the definition is new */
    const Node *node;
    int likeness;
} Target;

static Target target_of(const Rewriting *rewriting, const Piece *piece) {
    Target best = {0};
    for (size_t i = 0; i < rewriting->shown->count; i++) {
        const Excerpt *excerpt = &rewriting->shown->items[i];
        const SourceFile *source = excerpt->source;
        for (const Node *node = source->root; node < node_end(source->root); node++) {
            int score = likeness(rewriting, source, node, piece);
            bool has_focus = span_contains(node->span, (Span){excerpt->focus, excerpt->focus});
            if (score > best.likeness || (score && score == best.likeness && has_focus && i == 0))
                best = (Target){source, node, score};
        }
    }
    return best;
}

/* As it would stand at `at`, without the indentation of its first line. */
static Str laid_out(Arena *arena, const Piece *piece, Str text, size_t at) {
    Str code = piece->listing->text;
    long columns = indent_columns(line_indent(text, at)) - indent_columns(line_indent(code, piece->span.start));
    StrList lines = lines_split(arena, str_slice(code, piece->span.start, piece->span.end));
    Buf out = {.arena = arena};
    for (size_t i = 0; i < lines.count; i++) {
        Str line = line_without_end(lines.items[i]);
        buf_add_text(&out, i ? line_end_near(text, at) : "");
        bool is_moved = i && (columns || !str_starts(line, "\t")) && !continues_string(piece->listing, line);
        buf_add(&out, is_moved ? line_shifted(arena, line, columns, text) : line);
    }
    return buf_str(&out);
}

static bool has_word(Arena *arena, Str text, Str word) {
    StrList tokens = tokens_of(arena, text);
    return tokens_contain(&tokens, word);
}

static bool overlaps_any(const Edits *edits, Span span) {
    for (size_t i = 0; i < edits->count; i++)
        if (edits->items[i].span.start < span.end && span.start < edits->items[i].span.end)
            return true;
    return false;
}

/* A reply may quote the old code before it gives the new, so the last that differs counts. */
static Edits replacements_in(const Rewriting *rewriting, const SourceFile *source, const Node **first) {
    Arena *arena = rewriting->arena;
    Edits edits = {0};
    for (size_t i = rewriting->definitions.count; i-- > 0;) {
        const Piece *piece = &rewriting->definitions.items[i];
        Target target = target_of(rewriting, piece);
        if (target.source != source || !target.node)
            continue;
        Span span = definition_span(arena, rewriting->task->language, target.node);
        Edit edit = {span, laid_out(arena, piece, source->text, span.start)};
        if (overlaps_any(&edits, span) || str_equal(edit.text, str_slice(source->text, span.start, span.end)))
            continue;
        LIST_PUSH(arena, &edits, edit);
        *first = !*first || target.node < *first ? target.node : *first;
    }
    return edits;
}

/* Before the definition that needs them, and before its decorators and comments. */
static void add_helpers(const Rewriting *rewriting, const SourceFile *source, size_t user, Buf *new_code,
                        Edits *edits) {
    Arena *arena = rewriting->arena;
    Str text = source->text;
    size_t at = line_preface(text, line_start(text, user));
    const char *end = line_end_near(text, user);
    Buf helpers = {.arena = arena};
    Strings added = {0};
    for (size_t i = rewriting->definitions.count; i-- > 0;) {
        const Piece *piece = &rewriting->definitions.items[i];
        Str name = {piece->name, strcspn(piece->name, "/")};
        if (!has_word(arena, buf_str(new_code), name) || strings_contain(&added, piece->name) ||
            target_of(rewriting, piece).source)
            continue;
        Str code = laid_out(arena, piece, text, user);
        buf_format(&helpers, "%.*s%.*s%s%s", STR_ARGS(line_indent(text, user)), STR_ARGS(code), end, end);
        buf_format(new_code, "\n%.*s", STR_ARGS(code));
        LIST_PUSH(arena, &added, piece->name);
    }
    if (helpers.len)
        LIST_PUSH(arena, edits, (Edit){{at, at}, buf_str(&helpers)});
}

static bool is_needed(Arena *arena, const Piece *import, Str old_text, Str new_code) {
    Str text = str_slice(import->listing->text, import->span.start, import->span.end);
    if (str_contains(old_text, text))
        return false;
    bool names_nothing = true;
    for (const Node *node = import->node; node < node_end(import->node); node++) {
        if (node->kind == NODE_NAME && has_word(arena, new_code, node->text) && !has_word(arena, old_text, node->text))
            return true;
        names_nothing = names_nothing && node->kind != NODE_NAME;
    }
    return names_nothing;
}

/* After the last import that comes before the user; or else before the first definition. */
static size_t place_of_imports(const SourceFile *source, size_t user) {
    size_t place = SIZE_MAX;
    for (const Node *node = node_first(source->root); node && node->span.start <= user; node = node_next(node)) {
        if (node->kind == NODE_IMPORT)
            place = line_next(source->text, node->span.end - 1);
        else if (place == SIZE_MAX && (node_find(node, NODE_FUNCTION) || node->span.end > user))
            place = line_preface(source->text, line_start(source->text, node->span.start));
    }
    return place == SIZE_MAX ? 0 : place;
}

static void add_imports(const Rewriting *rewriting, const SourceFile *source, size_t user, Str new_code, Edits *edits) {
    Buf lines = {.arena = rewriting->arena};
    for (size_t i = 0; i < rewriting->imports.count; i++) {
        const Piece *import = &rewriting->imports.items[i];
        Str text = str_slice(import->listing->text, import->span.start, import->span.end);
        if (is_needed(rewriting->arena, import, source->text, new_code) && !str_contains(buf_str(&lines), text))
            buf_format(&lines, "%.*s%s", STR_ARGS(text), line_end_near(source->text, user));
    }
    size_t at = place_of_imports(source, user);
    for (Edit *edit = edits->items; lines.len && edit < edits->items + edits->count; edit++) {
        if (edit->span.start == at && edit->span.end == at) {
            buf_add(&lines, edit->text);
            edit->text = buf_str(&lines);
            return;
        }
    }
    if (lines.len)
        LIST_PUSH(rewriting->arena, edits, (Edit){{at, at}, buf_str(&lines)});
}

static Str rewritten(const Rewriting *rewriting, const SourceFile *source) {
    const Node *first = NULL;
    Edits edits = replacements_in(rewriting, source, &first);
    if (!first)
        return source->text;
    Buf new_code = {.arena = rewriting->arena};
    for (size_t i = 0; i < edits.count; i++)
        buf_format(&new_code, "%.*s\n", STR_ARGS(edits.items[i].text));
    size_t user = definition_span(rewriting->arena, rewriting->task->language, first).start;
    add_helpers(rewriting, source, user, &new_code, &edits);
    add_imports(rewriting, source, user, buf_str(&new_code), &edits);
    return edits_sort(&edits) ? edits_apply(rewriting->arena, source->text, &edits) : source->text;
}

Drafts rewrite_definitions(Arena *arena, const Task *task, const Excerpts *shown, const StrList *listings) {
    Rewriting rewriting = {.arena = arena, .task = task, .shown = shown};
    for (size_t i = 0; i < listings->count; i++)
        read_listing(&rewriting, listings->items[i]);
    Drafts drafts = {0};
    for (size_t i = 0; i < rewriting.definitions.count; i++) {
        const SourceFile *source = target_of(&rewriting, &rewriting.definitions.items[i]).source;
        bool is_done = !source;
        for (size_t j = 0; j < drafts.count; j++)
            is_done = is_done || drafts.items[j].source == source;
        if (!is_done)
            LIST_PUSH(arena, &drafts, (Draft){source, rewritten(&rewriting, source)});
    }
    return drafts;
}
