#include "support.h"

#include "store/apply.h"

#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>

static Error err;

static Store *open_store(void) {
    Store *store = NULL;
    check_ok("open", store_open(arena, ".darn", &store, &err), &err);
    return store;
}

static Record add_heal(Store *store, int64_t seen_ms, const char *before, const char *after) {
    Record record = {
        .seen_ms = seen_ms,
        .outcome = OUTCOME_HEALED,
        .crash = {.type = "KeyError", .message = "'k'", .file = "f", .line = 2, .interpreter = "CPython"},
        .level = LEVEL_LIKELY,
        .verdict = {.outcome = CHECK_PASSED, .exact = true, .compared = 9, .result = "None"},
    };
    patch_add_change(arena, &record.patch, "f", str_from(before), str_from(after));
    check_ok("add", store_add(store, &(Records){.items = &record, .count = 1}, &err), &err);
    return record;
}

static Record get(Store *store, int64_t id) {
    Record record;
    check_ok("get", store_get(store, id, &record, &err), &err);
    return record;
}

TEST(a_record_comes_back_as_it_went_in) {
    Store *store = open_store();
    Record back = get(store, add_heal(store, 5, "a\xE9\r\n", "b").id);
    assert_int_equal(back.outcome, OUTCOME_HEALED);
    assert_int_equal(back.level, LEVEL_LIKELY);
    assert_int_equal(back.verdict.compared, 9);
    assert_string_equal(back.verdict.result, "None");
    assert_null(back.verdict.counterexample);
    check_text("before", back.patch.items[0].before, "a\xE9\r\n");
    check_text("after", patch_after(arena, back.patch.items), "b");
    store_close(store);

    struct stat status;
    assert_true(stat(".darn", &status) == 0 && (status.st_mode & 0777) == 0700);
    check_text("ignored", get_file(".darn/.gitignore"), "*\n");
}

TEST(a_repeat_is_counted_and_an_id_is_never_reused) {
    Store *store = open_store();
    assert_int_equal(add_heal(store, 1, "a", "b").id, 1);
    assert_int_equal(add_heal(store, 2, "a", "b").id, 1);
    assert_int_equal(get(store, 1).times, 2);
    check_ok("forget", store_forget(store, 1, &err), &err);
    assert_int_equal(get(store, 1).id, 0);
    assert_int_equal(add_heal(store, 3, "a", "c").id, 2);
    store_close(store);
}

TEST(pruning_takes_the_old_and_spares_the_applied) {
    Store *store = open_store();
    for (int age = 1; age <= 4; age++)
        add_heal(store, age, "a", str_format(arena, "%d", age));
    check_ok("mark", store_set_applied(store, 1, true, &err), &err);
    check_ok("by age", store_prune(store, (Retention){.oldest_ms = 3, .max_bytes = INT64_MAX}, &err), &err);
    assert_true(get(store, 1).id && !get(store, 2).id && get(store, 3).id);
    check_ok("by size", store_prune(store, (Retention){.max_bytes = 1}, &err), &err);
    assert_true(!get(store, 1).id && !get(store, 3).id && get(store, 4).id);
    store_close(store);
}

TEST(a_strange_store_is_named_and_left_alone) {
    static const struct {
        const char *sql, *cause;
    } rows[] = {
        {"PRAGMA user_version = 99", "from a newer darn"},
        {"PRAGMA application_id = 1", "not a darn store"},
        {NULL, "is damaged"},
    };
    store_close(open_store());
    for (size_t i = 0; i < COUNT(rows); i++) {
        sqlite3 *database = NULL;
        if (rows[i].sql && sqlite3_open(".darn/store.sqlite", &database) == SQLITE_OK)
            sqlite3_exec(database, rows[i].sql, NULL, NULL, NULL);
        else
            put_file(".darn/store.sqlite", "this is no database, whatever its name may say");
        sqlite3_close(database);
        Str before = get_file(".darn/store.sqlite");
        Store *store = NULL;
        check_fails(rows[i].cause, store_open(arena, ".darn", &store, &err), &err, rows[i].cause);
        assert_true(str_equal(before, get_file(".darn/store.sqlite")));
    }
}

TEST(a_patch_goes_into_a_source_that_moved_and_out_again) {
    Store *store = open_store();
    Record record = add_heal(store, 1, "a\r\nb\r\nc", "a\r\nB\r\nc");
    put_file("f", "new\r\na\r\nb\r\nc");
    Applied applied;
    for (size_t round = 0; round < 2; round++) {
        check_ok("apply", apply_record(arena, store, scratch, &record, &applied, &err), &err);
        check_text("applied", get_file("f"), "new\r\na\r\nB\r\nc");
        assert_int_equal(applied.files.count, round == 0);
    }
    check_ok("revert", revert_record(arena, store, scratch, &record, &applied, &err), &err);
    check_text("reverted", get_file("f"), "new\r\na\r\nb\r\nc");
    store_close(store);
}

TEST(a_second_heal_brings_the_first) {
    Store *store = open_store();
    Record first = add_heal(store, 1, "a\nb\n", "a\nb1\n");
    Record second = add_heal(store, 2, "a\nb1\n", "a\nb2\n");
    put_file("f", "new\na\nb\n");
    Applied applied;
    check_ok("apply", apply_record(arena, store, scratch, &second, &applied, &err), &err);
    check_text("both", get_file("f"), "new\na\nb2\n");
    assert_true(get(store, first.id).applied);
    check_fails("out of order", revert_record(arena, store, scratch, &first, &applied, &err), &err,
                "patch 2 builds on it");
    check_ok("second", revert_record(arena, store, scratch, &second, &applied, &err), &err);
    check_ok("first", revert_record(arena, store, scratch, &first, &applied, &err), &err);
    check_text("neither", get_file("f"), "new\na\nb\n");
    store_close(store);
}

TEST(a_conflict_in_one_file_changes_none) {
    Store *store = open_store();
    Record record = add_heal(store, 1, "a\n", "b\n");
    patch_add_change(arena, &record.patch, "g", str_from("a\n"), str_from("b\n"));
    put_file("f", "a\n");
    put_file("g", "edited\n");
    Applied applied;
    check_fails("apply", apply_record(arena, store, scratch, &record, &applied, &err), &err, "g: line 1");
    check_text("untouched", get_file("f"), "a\n");
    assert_false(get(store, record.id).applied);
    store_close(store);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(a_record_comes_back_as_it_went_in),
        CASE(a_repeat_is_counted_and_an_id_is_never_reused),
        CASE(pruning_takes_the_old_and_spares_the_applied),
        CASE(a_strange_store_is_named_and_left_alone),
        CASE(a_patch_goes_into_a_source_that_moved_and_out_again),
        CASE(a_second_heal_brings_the_first),
        CASE(a_conflict_in_one_file_changes_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
