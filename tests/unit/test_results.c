#include "support.h"

#include "harness/results.h"

TEST(a_run_is_paired_with_the_first_by_name_and_then_by_order) {
    static const char first[] = "PASS a\nPASS twin\nFAIL twin\n";
    static const struct {
        const char *output;
        TestStatus want[3];
    } rows[] = {
        {first, {TEST_PASSED, TEST_PASSED, TEST_FAILED}},
        {"FAIL twin\nPASS new\nPASS twin\nFAIL a\n", {TEST_FAILED, TEST_FAILED, TEST_PASSED}},
        {"PASS a\nPASS twin\n", {TEST_PASSED, TEST_PASSED, TEST_CRASHED}},
        {"", {TEST_CRASHED, TEST_CRASHED, TEST_CRASHED}},
    };
    Reports wanted = results_read_output(arena, str_from(first));
    assert_int_equal(wanted.count, 3);
    for (size_t i = 0; i < COUNT(rows); i++) {
        Reports reports = results_read_output(arena, str_from(rows[i].output));
        assert_memory_equal(results_statuses(arena, &reports, &wanted), rows[i].want, sizeof rows[i].want);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {CASE(a_run_is_paired_with_the_first_by_name_and_then_by_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
