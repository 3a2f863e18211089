#include "model/edits.h"

#include "base/path.h"
#include "source/compare.h"
#include "source/lines.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Task *task;
    const Brief *brief;
    Drafts drafts;
} Editing;

static Draft *draft_of(Editing *editing, const SourceFile *source) {
    for (size_t i = 0; i < editing->drafts.count; i++)
        if (editing->drafts.items[i].source == source)
            return &editing->drafts.items[i];
    LIST_PUSH(editing->arena, &editing->drafts, (Draft){source, source->text});
    return &editing->drafts.items[editing->drafts.count - 1];
}

static bool is_name_of(Arena *arena, const char *name, const char *file) {
    Str own = str_from(name);
    if (str_starts(own, "a/") || str_starts(own, "b/") || str_starts(own, "./"))
        own = str_skip(own, 2);
    return strcmp(name, file) == 0 || str_is(own, file) ||
           str_ends(str_from(file), str_format(arena, "/%.*s", STR_ARGS(own)));
}

static bool replace_in_shown(Editing *editing, const Replacement *replacement, bool only_where_named) {
    const Excerpts *shown = &editing->brief->excerpts;
    for (const Excerpt *excerpt = shown->items; excerpt < shown->items + shown->count; excerpt++)
        if ((!only_where_named || is_name_of(editing->arena, replacement->file, excerpt->source->name)) &&
            replace_lines(editing->arena, &draft_of(editing, excerpt->source)->text, excerpt->focus, replacement))
            return true;
    return false;
}

/* Without the links and dots that could hide a test, or a file that is excluded. */
static const char *plain_name(const Editing *editing, const char *name) {
    const char *root = editing->task->project->root;
    const char *path = path_resolve(editing->arena, path_join(editing->arena, root, name));
    return path ? path_relative(editing->arena, path, root) : name;
}

/* A name in the prose may be that of a test, and not of the file that is meant. */
static bool replace(Editing *editing, const Replacement *replacement, Error *err) {
    if ((replacement->file && replace_in_shown(editing, replacement, true)) ||
        replace_in_shown(editing, replacement, false))
        return true;
    const char *file = replacement->file ? plain_name(editing, replacement->file) : NULL;
    if (file && !project_may_patch(editing->arena, editing->task->project, file, err))
        return false;
    const SourceFile *source = file ? shelf_get(editing->task->shelf, file) : NULL;
    if (source && replace_lines(editing->arena, &draft_of(editing, source)->text, 0, replacement))
        return true;
    return error_set(err, "the lines that it searches for are not in the code");
}

static bool is_prose_line(const SourceFile *source, Span line) {
    if (line.start >= line.end)
        return true;
    const Node *around = node_at(source->root, line);
    const Node *string = around->kind == NODE_STRING ? around : node_above(around, NODE_STRING);
    if (string)
        return string->parent->kind == NODE_STATEMENT;
    for (const Node *node = around; node < node_end(around); node++)
        if (node->size == 1 && node->parent && node->span.end > line.start && node->span.start < line.end)
            return false;
    Str text = str_slice(source->text, line.start, line.end);
    return strchr("#%/*", text.data[0]) && !str_starts(text, "#else") && !str_starts(text, "#endif");
}

/* Whether these lines hold only comments, documentation and blanks. */
static bool is_prose(const SourceFile *source, Span lines) {
    for (size_t at = lines.start; at < lines.end; at = line_next(source->text, at))
        if (!is_prose_line(source, span_trimmed(source->text, (Span){at, line_next(source->text, at)})))
            return false;
    return true;
}

static Span span_of_lines(Str text, const StrList *lines, Span range) {
    size_t start = range.start < lines->count ? (size_t)(lines->items[range.start].data - text.data) : text.len;
    return (Span){start, range.end < lines->count ? (size_t)(lines->items[range.end].data - text.data) : text.len};
}

/* What is left of the old lines, without the prose at either end that the new ones merely lack. */
static Span without_lost_prose(const SourceFile *old, Span was, const SourceFile *new, Span now) {
    if (now.end == now.start)
        return was;
    if (!is_prose(new, (Span){now.start, line_next(new->text, now.start)}))
        while (was.start < was.end && is_prose(old, (Span){was.start, line_next(old->text, was.start)}))
            was.start = line_next(old->text, was.start);
    if (!is_prose(new, (Span){line_start(new->text, now.end - 1), now.end}))
        while (was.start < was.end && is_prose(old, (Span){line_start(old->text, was.end - 1), was.end}))
            was.end = line_start(old->text, was.end - 1);
    return was;
}

static StrList without_last_blanks(Arena *arena, const StrList *lines) {
    StrList trimmed = {0};
    for (const Str *line = lines->items; line < lines->items + lines->count; line++) {
        Str code = line_without_end(*line);
        while (str_ends(code, " ") || str_ends(code, "\t"))
            code.len--;
        Buf text = {.arena = arena};
        buf_add(&text, code);
        buf_add_text(&text, str_ends(*line, "\n") ? "\n" : "");
        LIST_PUSH(arena, &trimmed, buf_str(&text));
    }
    return trimmed;
}

/* A model that writes a function out again tends to lose its comments and the blanks that end its lines. Those are
 * kept. */
static FilePatch changes_of(const Editing *editing, const Draft *draft) {
    Arena *arena = editing->arena;
    const SourceFile *old = draft->source;
    const SourceFile *new = source_parse(arena, editing->task->shelf->grammar, old->name, draft->text);
    StrList old_lines = lines_split(arena, old->text);
    StrList new_lines = lines_split(arena, new->text);
    bool is_well_formed = !node_find(old->root, NODE_ERROR); /* or what seems a comment may be the fault */
    StrList old_code = is_well_formed ? without_last_blanks(arena, &old_lines) : old_lines;
    StrList new_code = is_well_formed ? without_last_blanks(arena, &new_lines) : new_lines;
    Changes changes = compare_lines(arena, &old_code, &new_code);
    FilePatch part = {.file = old->name, .before = old->text};
    for (const Change *change = changes.items; change < changes.items + changes.count; change++) {
        Span was = span_of_lines(old->text, &old_lines, change->old);
        Span now = span_of_lines(new->text, &new_lines, change->new);
        if (is_well_formed && is_prose(old, was) && is_prose(new, now))
            continue;
        if (is_well_formed)
            was = without_lost_prose(old, was, new, now);
        Edit edit = edit_between(str_slice(old->text, was.start, was.end), str_slice(new->text, now.start, now.end));
        edit.span = (Span){was.start + edit.span.start, was.start + edit.span.end};
        LIST_PUSH(arena, &part.edits, edit);
    }
    return part;
}

static bool finish(const Editing *editing, Patch *out, Error *err) {
    *out = (Patch){0};
    for (const Draft *draft = editing->drafts.items; draft < editing->drafts.items + editing->drafts.count; draft++) {
        Str mark = str_from(REDACTED);
        if (str_contains(draft->text, mark) && !str_contains(draft->source->text, mark))
            return error_set(err, "it would write %s into the code", REDACTED);
        FilePatch part = changes_of(editing, draft);
        if (part.edits.count)
            LIST_PUSH(editing->arena, out, part);
    }
    return out->count > 0 || error_set(err, "it changes nothing");
}

/* Where two lines look alike in disguise, neither can be given its secret back. */
static bool is_telling(const Brief *brief, const Disguise *disguise) {
    for (const Disguise *other = brief->disguises.items; other < brief->disguises.items + brief->disguises.count;
         other++)
        if (str_equal(other->shown, disguise->shown) && !str_equal(other->real, disguise->real))
            return false;
    return !str_is(disguise->shown, REDACTED);
}

static Str undisguised(Arena *arena, const Brief *brief, Str reply) {
    for (size_t i = 0; i < brief->disguises.count; i++)
        if (is_telling(brief, &brief->disguises.items[i]))
            reply = str_replace_all(arena, reply, brief->disguises.items[i].shown, brief->disguises.items[i].real);
    return reply;
}

bool edits_read(Arena *arena, const Task *task, const Brief *brief, const char *reply, Patch *out, Error *err) {
    Blocks blocks = blocks_read(arena, task->language, undisguised(arena, brief, str_from(reply)));
    Editing editing = {.arena = arena, .task = task, .brief = brief};
    bool fits = blocks.replacements.count > 0;
    error_record(err, 0, "it has no edit, and no function of this code");
    for (size_t i = 0; fits && i < blocks.replacements.count; i++)
        fits = replace(&editing, &blocks.replacements.items[i], err);
    if (fits && finish(&editing, out, err))
        return true;
    editing.drafts = rewrite_definitions(arena, task, &brief->excerpts, &blocks.listings);
    return editing.drafts.count && finish(&editing, out, err);
}
