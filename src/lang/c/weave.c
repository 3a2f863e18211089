/* A variant repeats the smallest piece of code that holds its edit and can be chosen at run time: a condition, a value,
 * a statement, or at worst a block. Its lines are numbered apart, so that a compiler's error names it. */
#include "lang/c/weave.h"

#include "source/lines.h"
#include "source/nodes.h"
#include "source/units.h"

enum { FIRST_VARIANT_LINE = 1000000, LINES_A_VARIANT = 10000 };

typedef enum { SLOT_NONE, SLOT_GAP, SLOT_STATEMENT, SLOT_TEST, SLOT_VALUE, SLOT_EFFECT } SlotKind;

/* How a slot reads: `open`, then for each variant `before`, its number, `then`, its code and `after`; then `otherwise`,
 * the original code and `close`. */
static const struct {
    const char *open, *before, *then, *after, *otherwise, *close;
} spellings[] = {
    [SLOT_GAP] = {"", "if (DARN_IS(", ")) {", "}", "", ""},
    [SLOT_STATEMENT] = {"{", "if (DARN_IS(", ")) {", "} else ", "{", "}}"},
    [SLOT_TEST] = {"(", "DARN_IS(", ") ? !!(", ") : ", "!!(", "))"},
    [SLOT_VALUE] = {"(", "DARN_IS(", ") ? (", ") : ", "(", "))"},
    [SLOT_EFFECT] = {"(", "DARN_IS(", ") ? (void)(", ") : ", "(void)(", "))"},
};

typedef struct {
    SlotKind kind;
    Span span;
    size_t variant;
    Str code;
} Slot;
typedef LIST(Slot) Slots;

static void add_head(Buf *out, Str prelude) {
    buf_add(out, prelude);
    buf_add_text(out, "#line 1\n");
}

Str weave_nothing(Arena *arena, Str text, Str prelude) {
    Buf out = {.arena = arena};
    add_head(&out, prelude);
    buf_add(&out, text_without_bom(text));
    return buf_str(&out);
}

static bool has_own_error(const Node *unit) {
    for (const Node *part = node_first(unit); part; part = node_next(part))
        if (!unit_is(part) && part->kind != NODE_BLOCK && part->kind != NODE_ELSE && node_find(part, NODE_ERROR))
            return true;
    return unit->kind == NODE_ERROR;
}

/* What follows a macro that the parser could not read may be that macro's body. */
static bool stands_alone(const Node *unit) {
    const Node *previous = previous_sibling(unit);
    bool is_directive = str_starts(unit->text, "#");
    return !is_directive && !has_own_error(unit) && (!previous || !has_own_error(previous));
}

static int by_offset(const void *left, const void *right) {
    const Edit *a = left;
    const Edit *b = right;
    bool a_closes = str_is(a->text, "}");
    return a->span.start != b->span.start ? ORDER(a->span.start, b->span.start) : str_is(b->text, "}") - a_closes;
}

Str weave_probes(Arena *arena, const SourceFile *source, Str prelude, Places *probes) {
    Arena scratch = {0};
    Nodes units = units_within(&scratch, source->root);
    Edits edits = {0};
    for (size_t i = 0; i < units.count; i++) {
        const Node *unit = units.items[i];
        if (!function_around(unit) || unit->kind == NODE_CASE || !stands_alone(unit))
            continue;
        bool needs_braces = !node_holds_statements(unit->parent);
        const char *probe = str_format(&scratch, "%sDARN_HIT(%zu);", needs_braces ? "{" : "", probes->count);
        LIST_PUSH(&scratch, &edits, (Edit){{unit->span.start, unit->span.start}, str_from(probe)});
        if (needs_braces)
            LIST_PUSH(&scratch, &edits, (Edit){{unit->span.end, unit->span.end}, str_from("}")});
        LIST_PUSH(arena, probes, (Place){source->name, source_line_at(source, unit->span.start)});
    }
    LIST_SORT(&edits, by_offset);
    Str woven = edits.count ? weave_nothing(arena, edits_apply(&scratch, source->text, &edits), prelude) : (Str){0};
    arena_release(&scratch);
    return woven;
}

static bool is_plain_initial_value(const Node *node) {
    const Node *declarator = node->parent;
    return node->role == ROLE_VALUE && declarator->kind == NODE_INITIALISED && node->kind != NODE_LIST &&
           !node_find(node_first(declarator), NODE_ARRAY_OF) && !str_starts(declarator->parent->text, "static");
}

static SlotKind slot_kind(const Node *node) {
    const Node *parent = node->parent;
    bool is_in_head = parent->kind == NODE_GROUP && parent->role == ROLE_CONDITION && unit_is(parent->parent);
    if (is_in_head)
        return parent->parent->kind == NODE_SWITCH ? SLOT_VALUE : SLOT_TEST;
    if (parent->kind == NODE_FOR && node->role == ROLE_CONDITION)
        return SLOT_TEST;
    if (parent->kind == NODE_FOR && node->role != ROLE_BODY)
        return node->kind == NODE_DECLARATION ? SLOT_NONE : SLOT_EFFECT;
    if (is_plain_initial_value(node))
        return SLOT_VALUE;
    if (node->kind == NODE_BLOCK)
        return parent->kind == NODE_SWITCH ? SLOT_NONE : SLOT_STATEMENT;
    bool declares = node->kind == NODE_DECLARATION || node->kind == NODE_TYPE_ALIAS || node->kind == NODE_OTHER;
    bool is_target = node->kind == NODE_CASE || node->kind == NODE_LABEL;
    return unit_is(node) && !declares && !is_target && stands_alone(node) ? SLOT_STATEMENT : SLOT_NONE;
}

static Slot slot_for(const SourceFile *source, Span edited) {
    Span span = span_trimmed(source->text, edited);
    bool is_insertion = span.start == span.end;
    /* A node that only touches an insertion does not hold it. */
    Span held = is_insertion ? (Span){span.start ? span.start - 1 : 0, span.end + 1} : span;
    const Node *node = node_at(source->root, held);
    if (is_insertion && node_holds_statements(node) && function_around(node))
        return (Slot){.kind = SLOT_GAP, .span = span};
    for (; function_around(node); node = node->parent)
        if (slot_kind(node) != SLOT_NONE)
            return (Slot){.kind = slot_kind(node), .span = node->span};
    return (Slot){0};
}

bool weave_can_take(const SourceFile *source, const FilePatch *part) {
    for (size_t i = 0; i < part->edits.count; i++)
        if (slot_for(source, part->edits.items[i].span).kind == SLOT_NONE)
            return false;
    return true;
}

/* Outer slots come before those within them, and a gap before the statement that follows it. */
static int by_place(const void *left, const void *right) {
    const Slot *a = left;
    const Slot *b = right;
    if (a->span.start != b->span.start)
        return ORDER(a->span.start, b->span.start);
    if ((a->kind == SLOT_GAP) != (b->kind == SLOT_GAP))
        return a->kind == SLOT_GAP ? -1 : 1;
    return a->span.end != b->span.end ? ORDER(b->span.end, a->span.end) : ORDER(a->variant, b->variant);
}

static bool holds(const Slot *outer, const Slot *inner) {
    if (inner->kind == SLOT_GAP && outer->kind != SLOT_GAP)
        return outer->span.start < inner->span.start && inner->span.end < outer->span.end;
    return span_contains(outer->span, inner->span);
}

/* Blanks that an edit removes beyond the slot make no difference. */
static Str code_in(Arena *arena, const SourceFile *source, const Slot *slot, const FilePatch *part) {
    Span span = slot->span;
    Edits inside = {0};
    for (size_t i = 0; i < part->edits.count; i++) {
        Edit edit = part->edits.items[i];
        Slot own = slot_for(source, edit.span);
        if (!holds(slot, &own))
            continue;
        edit.span.start = MIN(MAX(edit.span.start, span.start), span.end) - span.start;
        edit.span.end = MAX(MIN(edit.span.end, span.end), span.start) - span.start;
        LIST_PUSH(arena, &inside, edit);
    }
    return edits_apply(arena, str_slice(source->text, span.start, span.end), &inside);
}

static void add_slots(Arena *arena, const SourceFile *source, const FilePatch *part, size_t variant, Slots *all) {
    Slots own = {0};
    for (size_t i = 0; i < part->edits.count; i++)
        LIST_PUSH(arena, &own, slot_for(source, part->edits.items[i].span));
    LIST_SORT(&own, by_place);
    const Slot *last = NULL;
    for (Slot *slot = own.items; slot < own.items + own.count; slot++) {
        if (last && holds(last, slot))
            continue;
        slot->variant = variant;
        slot->code = code_in(arena, source, slot, part);
        LIST_PUSH(arena, all, *slot);
        last = slot;
    }
}

typedef struct {
    const SourceFile *source;
    const Slot *next, *end;
    size_t copied;
    Buf out;
} Loom;

static void copy_up_to(Loom *loom, size_t offset) {
    buf_add(&loom->out, str_slice(loom->source->text, loom->copied, offset));
    loom->copied = offset;
}

static void weave_slot(Loom *loom) {
    const Slot *first = loom->next;
    copy_up_to(loom, first->span.start);
    buf_add_text(&loom->out, spellings[first->kind].open);
    for (; loom->next < loom->end && holds(first, loom->next) && holds(loom->next, first); loom->next++) {
        const Slot *slot = loom->next;
        buf_format(&loom->out, "\n#line %zu\n%s%zu%s", FIRST_VARIANT_LINE + slot->variant * LINES_A_VARIANT,
                   spellings[slot->kind].before, slot->variant, spellings[slot->kind].then);
        buf_add(&loom->out, slot->code);
        buf_format(&loom->out, "\n%s", spellings[slot->kind].after);
    }
    buf_format(&loom->out, "\n#line %ld\n%s", source_line_at(loom->source, first->span.start),
               spellings[first->kind].otherwise);
    while (loom->next < loom->end && holds(first, loom->next))
        weave_slot(loom);
    copy_up_to(loom, first->span.end);
    buf_add_text(&loom->out, spellings[first->kind].close);
}

Str weave_variants(Arena *arena, const SourceFile *source, Str prelude, const FilePatch *const *parts, size_t count) {
    Slots slots = {0};
    for (size_t i = 0; i < count; i++)
        if (parts[i])
            add_slots(arena, source, parts[i], i + 1, &slots);
    LIST_SORT(&slots, by_place);
    Loom loom = {source, slots.items, slots.count ? slots.items + slots.count : NULL, 0, {.arena = arena}};
    loom.copied = source->text.len - text_without_bom(source->text).len;
    add_head(&loom.out, prelude);
    while (loom.next != loom.end)
        weave_slot(&loom);
    copy_up_to(&loom, source->text.len);
    return buf_str(&loom.out);
}

size_t weave_variant_at(long line) {
    return line < FIRST_VARIANT_LINE ? 0 : (size_t)(line - FIRST_VARIANT_LINE) / LINES_A_VARIANT;
}
