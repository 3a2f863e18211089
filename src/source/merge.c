#include "source/merge.h"

#include "source/compare.h"
#include "source/lines.h"

typedef struct {
    Edit edit;   /* in bytes of the base */
    size_t line; /* where it is in the changed text, from 1 */
} Rewrite;
typedef LIST(Rewrite) Rewrites;

static size_t offset_of(Str text, const StrList *lines, size_t line) {
    return line < lines->count ? (size_t)(lines->items[line].data - text.data) : text.len;
}

static Rewrites rewrites_between(Arena *arena, Str base, Str changed) {
    StrList old = lines_split(arena, base);
    StrList new = lines_split(arena, changed);
    Changes changes = compare_lines(arena, &old, &new);
    Rewrites rewrites = {0};
    for (size_t i = 0; i < changes.count; i++) {
        Change change = changes.items[i];
        Span span = {offset_of(base, &old, change.old.start), offset_of(base, &old, change.old.end)};
        size_t start = offset_of(changed, &new, change.new.start);
        Str text = str_slice(changed, start, offset_of(changed, &new, change.new.end));
        LIST_PUSH(arena, &rewrites, (Rewrite){{span, text}, change.new.start + 1});
    }
    return rewrites;
}

Edits merge_line_edits(Arena *arena, Str base, Str changed) {
    Rewrites rewrites = rewrites_between(arena, base, changed);
    Edits edits = {0};
    for (size_t i = 0; i < rewrites.count; i++)
        LIST_PUSH(arena, &edits, rewrites.items[i].edit);
    return edits;
}

static bool is_insertion(const Edit *edit) {
    return edit->span.start == edit->span.end;
}

/* Whether two edits that meet end to end can both be made. Lines that they insert depend on the lines around them,
 * which we must not have rewritten; lines that we insert are in nobody's way, unless they bring the same ones. */
static bool may_touch(const Edit *ours, const Edit *theirs) {
    if (is_insertion(theirs))
        return false;
    return !is_insertion(ours) || !str_contains(theirs->text, ours->text);
}

static bool precedes(const Edit *first, const Edit *second, bool touching) {
    return first->span.end < second->span.start || (touching && first->span.end == second->span.start);
}

/* Whether `whole` makes the change `part`, perhaps with more lines before or after. */
static bool includes(const Edit *whole, const Edit *part) {
    if (whole->span.start != part->span.start || whole->span.end != part->span.end)
        return false;
    if (part->text.len == 0 || whole->text.len < part->text.len)
        return str_equal(whole->text, part->text);
    size_t extra = whole->text.len - part->text.len;
    if (str_equal(str_slice(whole->text, 0, part->text.len), part->text))
        return extra == 0 || str_ends(part->text, "\n");
    return str_equal(str_skip(whole->text, extra), part->text) && whole->text.data[extra - 1] == '\n';
}

static bool combine(Arena *arena, const Edit *ours, const Edit *theirs, Edits *merged) {
    if (includes(ours, theirs)) {
        LIST_PUSH(arena, merged, *ours);
    } else if (includes(theirs, ours)) {
        LIST_PUSH(arena, merged, *theirs);
    } else if (is_insertion(ours) && is_insertion(theirs) && str_ends(ours->text, "\n")) {
        LIST_PUSH(arena, merged, *ours);
        LIST_PUSH(arena, merged, *theirs);
    } else {
        return false;
    }
    return true;
}

bool merge_texts(Arena *arena, Str base, Str ours, Str theirs, Str *out, Error *err) {
    Rewrites left = rewrites_between(arena, base, ours);
    Rewrites right = rewrites_between(arena, base, theirs);
    Edits merged = {0};
    size_t i = 0;
    size_t j = 0;
    while (i < left.count && j < right.count) {
        const Edit *our = &left.items[i].edit;
        const Edit *their = &right.items[j].edit;
        if (precedes(our, their, may_touch(our, their))) {
            LIST_PUSH(arena, &merged, *our);
            i++;
        } else if (precedes(their, our, may_touch(our, their))) {
            LIST_PUSH(arena, &merged, *their);
            j++;
        } else if (combine(arena, our, their, &merged)) {
            i++;
            j++;
        } else {
            return error_set(err, "line %zu was changed in another way", left.items[i].line);
        }
    }
    for (; i < left.count; i++)
        LIST_PUSH(arena, &merged, left.items[i].edit);
    for (; j < right.count; j++)
        LIST_PUSH(arena, &merged, right.items[j].edit);
    *out = edits_apply(arena, base, &merged);
    return true;
}
