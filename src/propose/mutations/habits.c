#include "propose/mutations/habits.h"

#include "source/lines.h"
#include "source/tokens.h"

#include <ctype.h>

enum { RUN_TOKENS = 3, MOST_LINE_BYTES = 400 };

/* Each as its tokens, with a blank after each. */
static StrList runs_in(Arena *arena, Str text) {
    StrList all = tokens_of(arena, str_slice(text, 0, MIN(text.len, MOST_LINE_BYTES)));
    Buf spaced = {.arena = arena};
    Indexes starts = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (isspace((unsigned char)all.items[i].data[0]))
            continue;
        LIST_PUSH(arena, &starts, spaced.len);
        buf_add(&spaced, all.items[i]);
        buf_add_char(&spaced, ' ');
    }
    LIST_PUSH(arena, &starts, spaced.len);
    StrList runs = {0};
    for (size_t i = 0; i + RUN_TOKENS < starts.count; i++)
        LIST_PUSH(arena, &runs, str_slice(buf_str(&spaced), starts.items[i], starts.items[i + RUN_TOKENS]));
    return runs;
}

static size_t count_of(const StrList *runs, Str run) {
    size_t count = 0;
    for (size_t i = 0; i < runs->count; i++)
        count += str_equal(runs->items[i], run);
    return count;
}

void habits_learn(Arena *arena, Habits *habits, const SourceFile *source) {
    Arena scratch = {0};
    for (Str rest = source->text; rest.len;) {
        StrList runs = runs_in(&scratch, str_cut(&rest, '\n'));
        for (size_t i = 0; i < runs.count; i++) {
            size_t *count = map_find(&habits->runs, runs.items[i]);
            if (!count) {
                count = ARENA_NEW(arena, size_t, 1);
                *map_slot(arena, &habits->runs, str_copy(arena, runs.items[i])) = count;
            }
            ++*count;
        }
    }
    arena_release(&scratch);
}

bool habits_has_call(Arena *scratch, const Habits *habits, Str method) {
    return map_find(&habits->runs, str_from(str_format(scratch, ". %.*s ( ", STR_ARGS(method))));
}

/* Of the runs that `others` lacks, the share that occur more often than the old lines account for. */
static double share_known(const Habits *habits, const StrList *runs, const StrList *others, const StrList *old) {
    double all = 1;
    double known = 0;
    for (size_t i = 0; i < runs->count; i++) {
        if (count_of(others, runs->items[i]))
            continue;
        const size_t *count = map_find(&habits->runs, runs->items[i]);
        all++;
        known += count && *count > count_of(old, runs->items[i]);
    }
    return known / all;
}

double habits_gain(Arena *scratch, const Habits *habits, const SourceFile *source, const Edit *edit) {
    size_t start = line_start(source->text, edit->span.start);
    Str lines = str_slice(source->text, start, line_next(source->text, edit->span.end));
    Edit own = {{edit->span.start - start, edit->span.end - start}, edit->text};
    StrList old = runs_in(scratch, lines);
    StrList new = runs_in(scratch, edits_apply(scratch, lines, &(Edits){&own, 1, 1}));
    return share_known(habits, &new, &old, &old) - share_known(habits, &old, &new, &old);
}
