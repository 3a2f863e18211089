/* What holds of every edit and diff, tried on texts drawn from a seed. $DARN_TEST_SEED names another first seed. */
#include "base/random.h"
#include "source/diff.h"
#include "source/merge.h"
#include "support.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ROUNDS = 3000, ROUNDS_WITH_GIT = 150, MOST_LINES = 24, MOST_EDITS = 4, MOST_EDITED_BYTES = 12 };

/* Few, so that lines repeat; and some that look like a diff's own. */
static const char *const words[] = {"a",    "b",           "    x = 1", "",         "\t",  "-- a",
                                    "++ b", "@@ -1 +1 @@", "\\",        "\xc3\xa9", "\xff"};

typedef struct {
    const char *name;
    Random random;
    const char *line_end;
    Str before, after;
    Edits edits;
} Draw;

static void add_lines(Draw *draw, Buf *text, size_t most) {
    for (size_t count = random_below(&draw->random, most + 1); count; count--)
        buf_format(text, "%s%s", words[random_below(&draw->random, COUNT(words))], draw->line_end);
}

static Str draw_text(Draw *draw, size_t most_lines) {
    Buf text = {.arena = arena};
    add_lines(draw, &text, most_lines);
    if (random_below(&draw->random, 3) == 0)
        buf_add_text(&text, "end");
    return buf_str(&text);
}

static size_t draw_offset(Draw *draw, size_t from, size_t most_further) {
    size_t at = from + random_below(&draw->random, MIN(draw->before.len - from, most_further) + 1);
    bool splits_line_end = at && at < draw->before.len && draw->before.data[at - 1] == '\r';
    return at + splits_line_end;
}

static Draw draw_change(size_t round) {
    const char *first = getenv("DARN_TEST_SEED");
    uint64_t seed = (first ? strtoull(first, NULL, 10) : 1) + round;
    Draw draw = {.name = str_format(arena, "seed %" PRIu64, seed), .random = {seed}};
    draw.line_end = random_below(&draw.random, 3) ? "\n" : "\r\n";
    draw.before = str_from(str_format(arena, "first%s%s", draw.line_end, draw_text(&draw, MOST_LINES).data));
    size_t done = 0;
    for (size_t count = 1 + random_below(&draw.random, MOST_EDITS); count; count--) {
        size_t start = draw_offset(&draw, done, draw.before.len / 2);
        done = draw_offset(&draw, start, MOST_EDITED_BYTES);
        LIST_PUSH(arena, &draw.edits, (Edit){{start, done}, draw_text(&draw, 2)});
    }
    draw.after = edits_apply(arena, draw.before, &draw.edits);
    return draw;
}

static Patch patch_of(const Draw *draw) {
    Patch patch = {0};
    LIST_PUSH(arena, &patch, (FilePatch){"file.txt", draw->before, draw->edits});
    return patch;
}

TEST(edits_at_once_are_edits_one_by_one_from_the_last) {
    for (size_t round = 0; round < ROUNDS; round++) {
        Draw draw = draw_change(round);
        Str text = draw.before;
        for (size_t i = draw.edits.count; i-- > 0;) {
            const Edit *edit = &draw.edits.items[i];
            text = str_from(str_format(arena, "%.*s%.*s%s", (int)edit->span.start, text.data, STR_ARGS(edit->text),
                                       text.data + edit->span.end));
        }
        check_text(draw.name, draw.after, text.data);
    }
}

TEST(however_a_change_is_cut_it_has_one_result_and_one_key) {
    for (size_t round = 0; round < ROUNDS; round++) {
        Draw draw = draw_change(round);
        if (str_equal(draw.before, draw.after))
            continue;
        Patch given = patch_of(&draw);
        Edit single = edit_between(draw.before, draw.after);
        const Edits cuts[] = {{&single, 1, 1}, merge_line_edits(arena, draw.before, draw.after)};
        for (size_t i = 0; i < COUNT(cuts); i++) {
            Patch other = {&(FilePatch){"file.txt", draw.before, cuts[i]}, 1, 1};
            check_text(draw.name, patch_after(arena, other.items), draw.after.data);
            assert_true(str_equal(patch_key(arena, &other), patch_key(arena, &given)));
        }
    }
}

TEST(a_diff_that_is_written_reads_back) {
    for (size_t round = 0; round < ROUNDS; round++) {
        Draw draw = draw_change(round);
        if (str_equal(draw.before, draw.after))
            continue;
        Patch patch = patch_of(&draw);
        Diff diff;
        Edits edits;
        Error err;
        check_ok(draw.name, diff_read(arena, diff_write(arena, &patch, round % 4), &diff, &err), &err);
        check_ok(draw.name, diff_locate(arena, diff.items, draw.before, &edits, &err), &err);
        check_text(draw.name, edits_apply(arena, draw.before, &edits), draw.after.data);
    }
}

TEST(git_makes_the_same_of_a_diff) {
    for (size_t round = 0; round < ROUNDS_WITH_GIT; round++) {
        Draw draw = draw_change(round);
        if (str_equal(draw.before, draw.after))
            continue;
        Patch patch = patch_of(&draw);
        put_file("file.txt", draw.before.data);
        put_file("change.diff", diff_write(arena, &patch, DIFF_USUAL_CONTEXT).data);
        if (system("git -c core.autocrlf=false apply --whitespace=nowarn change.diff") != 0)
            fail_msg("%s: git refuses the diff", draw.name);
        check_text(draw.name, get_file("file.txt"), draw.after.data);
    }
}

static void check_merge(const Draw *draw, Str base, Str ours, Str theirs, Str wanted) {
    Str merged;
    Error err;
    check_ok(draw->name, merge_texts(arena, base, ours, theirs, &merged, &err), &err);
    check_text(draw->name, merged, wanted.data);
}

TEST(a_change_is_made_once_and_can_be_taken_back) {
    for (size_t round = 0; round < ROUNDS; round++) {
        Draw draw = draw_change(round);
        check_merge(&draw, draw.before, draw.before, draw.after, draw.after);
        check_merge(&draw, draw.before, draw.after, draw.after, draw.after);
        check_merge(&draw, draw.after, draw.after, draw.before, draw.before);
    }
}

static Str joined(Str first, Str second) {
    return str_from(str_format(arena, "%s\nthe\nlines\nbetween\n%s", first.data, second.data));
}

TEST(changes_far_apart_are_both_kept) {
    for (size_t round = 0; round < ROUNDS; round++) {
        Draw ours = draw_change(round);
        Str old = str_from("one\ntwo\nthree\n");
        Str new = str_from("one\n2\nthree\n");
        check_merge(&ours, joined(ours.before, old), joined(ours.after, old), joined(ours.before, new),
                    joined(ours.after, new));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(edits_at_once_are_edits_one_by_one_from_the_last),
        CASE(however_a_change_is_cut_it_has_one_result_and_one_key),
        CASE(a_diff_that_is_written_reads_back),
        CASE(git_makes_the_same_of_a_diff),
        CASE(a_change_is_made_once_and_can_be_taken_back),
        CASE(changes_far_apart_are_both_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
