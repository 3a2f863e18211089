#include "source/diff.h"
#include "source/lines.h"

typedef struct {
    Arena *arena;
    Str source;
    StrList lines; /* after any byte order mark */
    size_t floor;  /* the lines before this belong to earlier hunks */
    long drift;    /* how far the last hunk was from where its header put it */
} Target;

static bool matches_at(const Target *target, const Hunk *hunk, long position) {
    if (position < (long)target->floor || position > (long)target->lines.count)
        return false;
    size_t line = (size_t)position;
    for (size_t i = 0; i < hunk->lines.count; i++) {
        const DiffLine *wanted = &hunk->lines.items[i];
        if (wanted->mark == '+')
            continue;
        if (line == target->lines.count)
            return false;
        if (!str_equal(text_without_bom(wanted->text), line_without_end(target->lines.items[line++])))
            return false;
    }
    return true;
}

/* The match nearest to where the hunk is expected, or -1. */
static long find_hunk(const Target *target, const Hunk *hunk) {
    long count = (long)target->lines.count;
    long expected = (long)hunk->start + target->drift;
    if (expected > count)
        expected = count;
    for (long offset = 0; offset <= count; offset++) {
        if (matches_at(target, hunk, expected + offset))
            return expected + offset;
        if (matches_at(target, hunk, expected - offset))
            return expected - offset;
    }
    return -1;
}

static size_t offset_of(const Target *target, size_t line) {
    if (line == target->lines.count)
        return target->source.len;
    return (size_t)(target->lines.items[line].data - target->source.data);
}

static Edit insertion(const Target *target, size_t line, const DiffLine *added, bool after_open_line) {
    size_t offset = offset_of(target, line);
    const char *line_end = line_end_near(target->source, offset_of(target, line ? line - 1 : 0));
    Buf text = {.arena = target->arena};
    if (after_open_line)
        buf_add_text(&text, line_end);
    buf_add(&text, text_without_bom(added->text));
    if (!added->unterminated || offset < target->source.len)
        buf_add_text(&text, line_end);
    return (Edit){{offset, offset}, buf_str(&text)};
}

static void add_edits(Target *target, const Hunk *hunk, size_t line, Edits *edits) {
    bool open_line = line > 0 && !str_ends(target->lines.items[line - 1], "\n");
    for (size_t i = 0; i < hunk->lines.count; i++) {
        const DiffLine *change = &hunk->lines.items[i];
        if (change->mark == '+') {
            LIST_PUSH(target->arena, edits, insertion(target, line, change, open_line));
            open_line = false;
            continue;
        }
        if (change->mark == '-')
            LIST_PUSH(target->arena, edits, (Edit){.span = {offset_of(target, line), offset_of(target, line + 1)}});
        else
            open_line = !str_ends(target->lines.items[line], "\n");
        line++;
    }
    target->floor = line;
}

bool diff_locate(Arena *arena, const FileDiff *diff, Str source, Edits *out, Error *err) {
    Target target = {.arena = arena, .source = source, .lines = lines_split(arena, text_without_bom(source))};
    *out = (Edits){0};
    for (size_t i = 0; i < diff->hunks.count; i++) {
        const Hunk *hunk = &diff->hunks.items[i];
        long position = find_hunk(&target, hunk);
        if (position < 0)
            return error_set(err, "hunk %zu, for line %zu, does not match the source", i + 1, hunk->start + 1);
        target.drift = position - (long)hunk->start;
        add_edits(&target, hunk, (size_t)position, out);
    }
    return true;
}
