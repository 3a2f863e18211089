#include "support.h"

#include "source/merge.h"
#include "source/patch.h"
#include "source/project.h"

TEST(an_edit_changes_only_its_span) {
    static const struct {
        const char *name, *source;
        Span span;
        const char *text, *want;
    } rows[] = {
        {"widen a comparison", "i < n", {2, 3}, "<=", "i <= n"},
        {"empty file", "", {0, 0}, "x", "x"},
        {"at the end", "ab", {2, 2}, "c", "abc"},
        {"delete all", "ab", {0, 2}, "", ""},
        {"CRLF survives", "a\r\nb\r\n", {3, 4}, "c", "a\r\nc\r\n"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        Edits edits = {0};
        LIST_PUSH(arena, &edits, (Edit){rows[i].span, str_from(rows[i].text)});
        check_text(rows[i].name, edits_apply(arena, str_from(rows[i].source), &edits), rows[i].want);
    }
}

TEST(the_smallest_edit_splits_no_character) {
    check_text("the same first byte", edit_between(str_from("caf\xc3\xa9"), str_from("caf\xc3\xa8")).text, "\xc3\xa8");
    check_text("the same last byte", edit_between(str_from("\xc3\xa9!"), str_from("\xc4\xa9!")).text, "\xc4\xa9");
}

static Str key_of(Span span, const char *text) {
    FilePatch part = {.file = "f", .before = str_from("x = d[k]")};
    LIST_PUSH(arena, &part.edits, (Edit){span, str_from(text)});
    return patch_key(arena, &(Patch){.items = &part, .count = 1});
}

TEST(a_key_ignores_how_edits_are_cut) {
    assert_true(str_equal(key_of((Span){4, 8}, "d.get(k)"), key_of((Span){5, 8}, ".get(k)")));
    assert_false(str_equal(key_of((Span){4, 8}, "d.get(k)"), key_of((Span){4, 8}, "d.pop(k)")));
}

TEST(merging) {
    static const struct {
        const char *name, *ours, *theirs, *want;
    } rows[] = {
        {"moved down", "0\n1\na\nb\nc\n", "a\nB\nc\n", "0\n1\na\nB\nc\n"},
        {"neighbouring lines", "A\nb\nc\n", "a\nB\nc\n", "A\nB\nc\n"},
        {"our new line just above", "a\nx\nb\nc\n", "a\nB\nc\n", "a\nx\nB\nc\n"},
        {"done already", "0\na\nB\nc\n", "a\nB\nc\n", "0\na\nB\nc\n"},
        {"done already, with more", "a\nx\nB\nc\n", "a\nB\nc\n", "a\nx\nB\nc\n"},
        {"two insertions", "x\na\nb\nc\n", "y\na\nb\nc\n", "x\ny\na\nb\nc\n"},
        {"the same line", "a\nX\nc\n", "a\nY\nc\n", NULL},
        {"the line is gone", "a\nc\n", "a\nY\nc\n", NULL},
        {"a guard for a line that changed", "a\nX\nc\n", "a\nguard\nb\nc\n", NULL},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        Str merged = {0};
        Error err;
        bool ok =
            merge_texts(arena, str_from("a\nb\nc\n"), str_from(rows[i].ours), str_from(rows[i].theirs), &merged, &err);
        if (rows[i].want)
            check_text(rows[i].name, merged, rows[i].want);
        else
            check_fails(rows[i].name, ok, &err, "line 2");
    }
}

TEST(what_may_be_patched) {
    static const struct {
        const char *file, *exclude, *cause;
    } rows[] = {
        {"app/job.py", "*.c", NULL},
        {"app/latest_figures.py", "figures", NULL},
        {"tests/helper.py", "*.c", "is a test"},
        {"app/test_job.py", "*.c", "is a test"},
        {"conftest.py", "*.c", "is a test"},
        {"app/gen/a.py", "gen", "--exclude"},
        {"app/gen/a.py", "./app/gen/", "--exclude"},
        {"app/a_pb2.py", "*_pb2.py", "--exclude"},
        {"../other/a.py", "*.c", "outside the project"},
        {"../included/a.py", "*.c", NULL},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        Project project = {.root = str_format(arena, "%s/root", scratch)};
        LIST_PUSH(arena, &project.includes, str_format(arena, "%s/included", scratch));
        LIST_PUSH(arena, &project.excludes, rows[i].exclude);
        put_file(str_format(arena, "root/%s", rows[i].file), "");
        Error err;
        bool ok = project_may_patch(arena, &project, rows[i].file, &err);
        if (rows[i].cause)
            check_fails(rows[i].file, ok, &err, rows[i].cause);
        else
            check_ok(rows[i].file, ok, &err);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(an_edit_changes_only_its_span),
        CASE(the_smallest_edit_splits_no_character),
        CASE(a_key_ignores_how_edits_are_cut),
        CASE(merging),
        CASE(what_may_be_patched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
