/* How many tests JUnit's own launchers say that they ran. Maven and Gradle notice for themselves if a JVM ends early.
 */
#include "lang/java/java.h"

#include <ctype.h>

static bool has_word(const TestPlan *plan, const char *part) {
    for (const char *const *word = plan->command; *word; word++)
        if (str_contains(str_from(*word), str_from(part)))
            return true;
    return false;
}

static long first_number(Str line) {
    enum { MOST_TESTS = 100000000 };
    while (line.len && !isdigit((unsigned char)line.data[0]))
        line = str_skip(line, 1);
    long number = 0;
    for (; line.len && isdigit((unsigned char)line.data[0]) && number < MOST_TESTS; line = str_skip(line, 1))
        number = number * 10 + (line.data[0] - '0');
    return number;
}

static bool is_summary(Str line) {
    return str_starts(line, "OK (") || str_starts(line, "Tests run: ") ||
           (str_starts(line, "[") && str_contains(line, str_from(" tests started")));
}

long java_count_tests(const TestPlan *plan, Str output) {
    bool is_console = has_word(plan, "ConsoleLauncher") || has_word(plan, "junit-platform-console");
    if (!java_is_direct(plan) || !(has_word(plan, "JUnitCore") || (is_console && !has_word(plan, "none"))))
        return -1;
    long count = 0;
    while (output.len) {
        Str line = str_cut(&output, '\n');
        count = is_summary(line) ? first_number(line) : count;
    }
    return count;
}
