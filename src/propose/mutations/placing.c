#include "propose/mutations/placing.h"

#include "propose/mutations/types.h"
#include "propose/mutations/writing.h"
#include "source/layout.h"
#include "source/lines.h"

bool place_is_open(const Spot *spot, const Node *unit) {
    bool is_in_code = function_around(unit) || (!spot->idioms->type_words && !node_above(unit, NODE_CLASS));
    bool is_branch = unit->role == ROLE_ALTERNATIVE || (unit->parent->kind == NODE_ELSE && unit->kind == NODE_IF);
    return is_in_code && !is_branch && unit->kind != NODE_CASE && unit->kind != NODE_FUNCTION &&
           unit->kind != NODE_CLASS && unit->kind != NODE_IMPORT;
}

bool place_is_needed(const Spot *spot, const Node *unit) {
    if (!spot->facts)
        return false;
    if (unit->kind == NODE_CALL) /* of another constructor */
        return true;
    if (!is_jump(unit) || !spot->function || type_returned(spot).kind == VALUE_NONE)
        return false;
    for (; unit->parent != spot->function; unit = unit->parent)
        if ((node_holds_statements(unit->parent) && node_next(unit)) || loop_around(unit))
            return false;
    return true;
}

static Str joined(const Spot *spot, Str first, Str between, Str second) {
    return str_from(str_format(spot->arena, "%.*s%.*s%.*s", STR_ARGS(first), STR_ARGS(between), STR_ARGS(second)));
}

/* What parts two statements here: a new line, or a blank where the language has braces. NULL data if neither does. */
static Str separator(const Spot *spot, const Node *unit) {
    if (layout_owns_line(spot->source->text, unit))
        return layout_new_line(spot->arena, spot->source->text, unit->span.start);
    return spot->spelling->forms[FORM_BLOCK].pattern ? str_from(" ") : (Str){0};
}

/* A body that is one statement needs braces to become two. */
static Edit braced(const Spot *spot, const Node *unit, Str statements) {
    Str text = spot->source->text;
    size_t head_end = span_trimmed(text, (Span){unit->parent->span.start, unit->span.start}).end;
    Str head = str_slice(text, line_start(text, head_end - 1), head_end);
    if (!layout_owns_line(text, unit) || str_contains(head, str_from("//")))
        return (Edit){unit->span, joined(spot, str_from("{ "), statements, str_from(" }"))};
    Str open = joined(spot, str_from(" {"), separator(spot, unit), statements);
    return (Edit){{head_end, unit->span.end},
                  joined(spot, open, layout_new_line(spot->arena, text, unit->parent->span.start), str_from("}"))};
}

bool place_before(const Spot *spot, const Node *unit, Str statement, Edit *out) {
    Str between = separator(spot, unit);
    if (!between.data || !place_is_open(spot, unit))
        return false;
    if (node_holds_statements(unit->parent))
        *out = (Edit){{unit->span.start, unit->span.start}, joined(spot, statement, between, str_from(""))};
    else
        *out = braced(spot, unit, joined(spot, statement, between, unit->text));
    return true;
}

/* Where its line ends if only a comment follows it there, and otherwise where it ends itself. */
static size_t end_with_comment(const Spot *spot, const Node *unit) {
    Str text = spot->source->text;
    Str rest = line_without_end(str_slice(text, unit->span.end, line_next(text, unit->span.end)));
    Str code = str_trim(rest);
    bool is_comment =
        str_starts(code, "#") || str_starts(code, "//") || (str_starts(code, "/*") && str_ends(code, "*/"));
    return unit->span.end + (is_comment || code.len == 0 ? rest.len : 0);
}

bool place_after(const Spot *spot, const Node *unit, Str statement, Edit *out) {
    Str between = separator(spot, unit);
    if (!between.data || !place_is_open(spot, unit) || is_jump(unit))
        return false;
    size_t end = layout_owns_line(spot->source->text, unit) ? end_with_comment(spot, unit) : unit->span.end;
    if (node_holds_statements(unit->parent))
        *out = (Edit){{end, end}, joined(spot, str_from(""), between, statement)};
    else
        *out = braced(spot, unit, joined(spot, unit->text, between, statement));
    return true;
}

bool place_removal(const Spot *spot, const Node *unit, Edit *out) {
    Str text = spot->source->text;
    if (!place_is_open(spot, unit) || unit->kind == NODE_NOTHING || unit->kind == NODE_DECLARATION ||
        place_is_needed(spot, unit))
        return false;
    bool has_braces = spot->spelling->forms[FORM_BLOCK].pattern;
    bool is_needed = has_braces ? !node_holds_statements(unit->parent) : count_children(unit->parent) == 1;
    size_t next_line = line_next(text, unit->span.end);
    bool has_whole_lines = layout_owns_line(text, unit) && !str_trim(str_slice(text, unit->span.end, next_line)).len;
    if (is_needed || (!has_whole_lines && !has_braces))
        *out = (Edit){unit->span, write_plain(spot, FORM_NOTHING)};
    else
        *out =
            (Edit){has_whole_lines ? (Span){line_start(text, unit->span.start), next_line} : unit->span, str_from("")};
    return true;
}

Str place_copy(const Spot *spot, const SourceFile *source, const Node *statement, const Node *unit) {
    Str indent = line_indent(spot->source->text, unit->span.start);
    Str moved = layout_moved(spot->arena, source->root, source->text, statement->span, indent);
    if (source == spot->source)
        return moved;
    moved = str_replace_all(spot->arena, moved, str_from("\r\n"), str_from("\n"));
    return str_replace_all(spot->arena, moved, str_from("\n"),
                           str_from(line_end_near(spot->source->text, unit->span.start)));
}

void offer_beside(const Spot *spot, Str statement, double prior, const char *summary) {
    Edit edit;
    if (!spot_wants(spot, prior))
        return;
    if (place_before(spot, spot->unit, statement, &edit))
        offer_edits(spot, &edit, 1, prior, summary);
    if (place_after(spot, spot->unit, statement, &edit))
        offer_edits(spot, &edit, 1, prior, summary);
}
