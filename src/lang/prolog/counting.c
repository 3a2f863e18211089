/* plunit's report, read for how many tests ran. A test that halts ends the process with 0, and with no summary. */
#include "lang/prolog/prolog.h"

#include <ctype.h>

enum { DECIMAL = 10 };

/* As in "% All 3 tests passed", "% 2 (+4 sub-tests) tests passed" or "% test passed"; otherwise -1. */
static long passed_in(Str line) {
    bool is_summary = str_contains(line, str_from(" tests passed")) || str_contains(line, str_from(" test passed"));
    if (!str_starts(line, "% ") || !is_summary)
        return -1;
    Str rest = str_skip(line, str_starts(line, "% All ") ? sizeof "% All " - 1 : sizeof "% " - 1);
    if (!isdigit((unsigned char)rest.data[0]))
        return 1;
    long count = 0;
    for (; rest.len && (isdigit((unsigned char)rest.data[0]) || rest.data[0] == ','); rest = str_skip(rest, 1))
        if (rest.data[0] != ',')
            count = count * DECIMAL + (rest.data[0] - '0');
    return count;
}

/* With -q, plunit prints neither these nor its summary. */
static bool begins_a_unit(Str line) {
    return str_starts(line, "% PL-Unit:") || str_starts(line, "% Start unit:") || str_starts(line, "% No tests to run");
}

long prolog_count_tests(const TestPlan *plan, Str output) {
    (void)plan;
    long total = -1;
    while (output.len) {
        Str line = str_cut(&output, '\n');
        long passed = passed_in(line);
        if (passed >= 0 || begins_a_unit(line))
            total = MAX(total, 0) + MAX(passed, 0);
    }
    return total;
}
