#include "support.h"

#include "base/file.h"
#include "base/near.h"
#include "base/path.h"
#include "base/proc.h"
#include "base/text.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(printable_text_cannot_steer_a_terminal) {
    static const struct {
        const char *name, *text, *want;
    } rows[] = {
        {"escape", "a\x1B[2Jb", "a[2Jb"},
        {"line breaks", "a\r\nb", "a b"},
        {"an 8-bit control", "a\xC2\x9Bz", "az"},
        {"the same as a bare byte", "a\x9Bz", "a\xEF\xBF\xBDz"},
        {"an overlong escape", "\xC0\x9B", "\xEF\xBF\xBD\xEF\xBF\xBD"},
        {"a cut character", "\xE2\x82", "\xEF\xBF\xBD\xEF\xBF\xBD"},
        {"ordinary text", "é\t한😀", "é\t한😀"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        check_text(rows[i].name, str_from(text_printable(arena, str_from(rows[i].text))), rows[i].want);
}

TEST(near_names_allow_a_slip_or_two) {
    static const struct {
        const char *typed, *known;
        int want;
    } rows[] = {
        {"budgte", "budget", 1}, {"lgo", "log", 1}, {"Total", "total", 0}, {"x", "y", -1}, {"patch", "store", -1},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        assert_int_equal(near_distance(str_from(rows[i].typed), str_from(rows[i].known)), rows[i].want);
}

TEST(relative_paths) {
    static const struct {
        const char *path, *folder, *want;
    } rows[] = {
        {"/a/b/c", "/a", "b/c"},
        {"/ab/c", "/a", "../ab/c"},
        {"/a", "/", "a"},
        {"/x", "/a/b", "../../x"},
    };
    for (size_t i = 0; i < COUNT(rows); i++)
        check_text(rows[i].path, str_from(path_relative(arena, rows[i].path, rows[i].folder)), rows[i].want);
}

TEST(replacing_keeps_the_mode_and_the_link) {
    put_file("real/job.py", "old");
    assert_int_equal(chmod("real/job.py", 0751), 0);
    assert_int_equal(symlink("real/job.py", "link.py"), 0);
    put_file("link.py", "new");

    struct stat status;
    check_text("target", get_file("real/job.py"), "new");
    assert_true(stat("real/job.py", &status) == 0 && (status.st_mode & 0777) == 0751);
    assert_true(lstat("link.py", &status) == 0 && S_ISLNK(status.st_mode));
}

TEST(replacing_several_files_does_all_or_none) {
    static const char *const unwritable[] = {"no/such/folder", "folder"}; /* it fails at the write; at the rename */
    put_file("a", "old");
    put_file("folder/inner", "");
    for (size_t i = 0; i < COUNT(unwritable); i++) {
        FileUpdate updates[] = {{"a", str_from("old"), str_from("new")}, {unwritable[i], {0}, str_from("new")}};
        Error err;
        check_fails(unwritable[i], file_replace_all(arena, updates, COUNT(updates), &err), &err, "folder");
        check_text(unwritable[i], get_file("a"), "old");
        glob_t leftovers;
        assert_int_equal(glob(".darn-*", 0, NULL, &leftovers), GLOB_NOMATCH);
    }
}

TEST(a_child_ends_in_one_of_three_ways) {
    static const struct {
        const char *script;
        int timeout_ms;
        ProcEnd end;
    } rows[] = {
        {"echo hi; exit 3", 10000, PROC_EXITED},
        {"echo hi; kill -9 $$", 10000, PROC_SIGNALED},
        {"echo hi; sleep 30", 500, PROC_TIMED_OUT},
    };
    for (size_t i = 0; i < COUNT(rows); i++) {
        ProcResult result;
        Error err;
        const char *argv[] = {"sh", "-c", rows[i].script, NULL};
        check_ok(rows[i].script, proc_run(arena, argv, rows[i].timeout_ms, &result, &err), &err);
        assert_int_equal(result.end, rows[i].end);
        check_text(rows[i].script, result.output, "hi\n");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(printable_text_cannot_steer_a_terminal),
        CASE(near_names_allow_a_slip_or_two),
        CASE(relative_paths),
        CASE(replacing_keeps_the_mode_and_the_link),
        CASE(replacing_several_files_does_all_or_none),
        CASE(a_child_ends_in_one_of_three_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
