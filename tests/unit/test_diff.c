#include "support.h"

#include "source/diff.h"
#include "source/diff_import.h"

#define HEADER "--- a/f\n+++ b/f\n"
#define NO_NEWLINE "\n\\ No newline at end of file\n"
#define BOM "\xEF\xBB\xBF"

static Str written(const char *file, Str before, Str after, size_t context) {
    Patch patch = {0};
    patch_add_change(arena, &patch, file, before, after);
    return diff_write(arena, &patch, context);
}

static bool applied(Str diff, Str *out, Error *err) {
    Patch patch;
    if (!diff_import(arena, &(Project){.root = scratch}, scratch, diff, &patch, err))
        return false;
    *out = patch_after(arena, &patch.items[0]);
    return true;
}

TEST(writing) {
    static const struct {
        const char *name, *file, *before, *after, *want;
    } rows[] = {
        {"one line", "f", "a\nb\nc\nd\n", "a\nb\nC\nd\n", HEADER "@@ -2,3 +2,3 @@\n b\n-c\n+C\n d\n"},
        {"into an empty file", "f", "", "a\n", HEADER "@@ -0,0 +1,1 @@\n+a\n"},
        {"no final newline", "f", "a", "b", HEADER "@@ -1,1 +1,1 @@\n-a" NO_NEWLINE "+b" NO_NEWLINE},
        {"CRLF", "f", "a\r\n", "b\r\n", HEADER "@@ -1,1 +1,1 @@\n-a\r\n+b\r\n"},
        {"two hunks", "f", "a\n1\n2\n3\nb\n", "1\n2\n3\n", HEADER "@@ -1,2 +1,1 @@\n-a\n 1\n@@ -4,2 +3,1 @@\n 3\n-b\n"},
        {"a space", "é f", "a\n", "", "--- a/é f\t\n+++ b/é f\t\n@@ -1,1 +0,0 @@\n-a\n"},
        {"a quote", "\"", "a\n", "", "--- \"a/\\042\"\n+++ \"b/\\042\"\n@@ -1,1 +0,0 @@\n-a\n"},
        {"no change", "f", "a\n", "a\n", ""},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        check_text(rows[i].name, written(rows[i].file, str_from(rows[i].before), str_from(rows[i].after), 1),
                   rows[i].want);
}

TEST(reading) {
    static const struct {
        const char *name, *file, *source, *diff, *want;
    } rows[] = {
        {"git", "f", "a\n", "diff --git a/f b/f\nindex 1..2 100644\n" HEADER "@@ -1 +1 @@ def f():\n-a\n+b\n", "b\n"},
        {"diff -u", "f", "a\n", "--- f.orig\t2020-01-01\n+++ f\t2020-01-02\n@@ -1 +1 @@\n-a\n+b\n", "b\n"},
        {"a quoted name", "é", "a\n", "--- \"a/\\303\\251\"\n+++ \"b/\\303\\251\"\n@@ -1 +1 @@\n-a\n+b\n", "b\n"},
        {"moved", "f", "x\ny\na\nb\n", HEADER "@@ -1,2 +1,2 @@\n a\n-b\n+c\n", "x\ny\na\nc\n"},
        {"the nearer match", "f", "a\nx\nx\nx\na\n", HEADER "@@ -4 +4 @@\n-a\n+b\n", "a\nx\nx\nx\nb\n"},
        {"a CRLF source", "f", "a\r\nb\r\n", HEADER "@@ -1,2 +1,3 @@\n a\n-b\n+c\n+d\n", "a\r\nc\r\nd\r\n"},
        {"a CRLF diff", "f", "a\n", "--- a/f\r\n+++ b/f\r\n@@ -1 +1 @@\r\n-a\r\n+b\r\n", "b\n"},
        {"a mark in the source", "f", BOM "a\n", HEADER "@@ -1 +1,2 @@\n+z\n a\n", BOM "z\na\n"},
        {"a mark in the diff", "f", "a\n", HEADER "@@ -1 +1 @@\n-" BOM "a\n+" BOM "b\n", "b\n"},
        {"a trimmed blank line", "f", "a\n\nb\n", HEADER "@@ -1,3 +1,3 @@\n a\n\n-b\n+c\n", "a\n\nc\n"},
        {"difflib at an open end", "f", "a\nb", HEADER "@@ -1,2 +1,2 @@\n-a\n+c\n b", "c\nb"},
        {"after an open end", "f", "a", HEADER "@@ -1 +1,2 @@\n a\n+b\n", "a\nb\n"},
        {"lines like a header", "f", "-- a\n", HEADER "@@ -1 +1 @@\n--- a\n+++ b\n", "++ b\n"},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        put_file(rows[i].file, rows[i].source);
        Str result = {0};
        Error err;
        check_ok(rows[i].name, applied(str_from(rows[i].diff), &result, &err), &err);
        check_text(rows[i].name, result, rows[i].want);
    }
}

TEST(a_bad_diff_is_refused_with_its_cause) {
    static const struct {
        const char *diff, *cause;
    } rows[] = {
        {"", "not a unified diff"},
        {HEADER, "no hunk"},
        {HEADER "@@ x\n", "line 3 is not a hunk's header"},
        {HEADER "@@ -1,2 +1,2 @@\n a\n", "cut short"},
        {HEADER "@@ -1 +1 @@\n-a\n+b\n+c\n", "line 6 is past the end"},
        {HEADER "@@ -1 +1 @@\n-a\n-b\n", "line 5 does not fit"},
        {HEADER "@@ -1 +1 @@\n-z\n+b\n", "f: hunk 1, for line 1, does not match"},
        {HEADER "@@ -1 +1 @@\n-a\n+a\n", "changes nothing"},
        {"--- a/g\n+++ b/g\n@@ -1 +1 @@\n-a\n+b\n", "no file 'g'"},
        {"--- /dev/null\n+++ b/g\n@@ -0,0 +1 @@\n+b\n", "makes the file"},
        {"diff --git a/f b/g\nrename from f\nrename to g\n", "rename from f"},
    };
    put_file("f", "a\n");
    for (size_t i = 0; i < COUNT(rows); i++) {
        Str result;
        Error err;
        check_fails(rows[i].cause, applied(str_from(rows[i].diff), &result, &err), &err, rows[i].cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(writing),
        CASE(reading),
        CASE(a_bad_diff_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
