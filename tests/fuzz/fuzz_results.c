/* What tests and compilers print, and JUnit's XML. */
#include "fuzz.h"
#include "harness/results.h"

void fuzz(Arena *arena, Str input) {
    Reports reports = results_read_output(arena, input);
    results_read_junit(arena, input, &reports);
    const TestStatus *statuses = results_statuses(arena, &reports, &reports);
    for (size_t i = 0; i < reports.count; i++)
        require(statuses[i] == reports.items[i].status, "a test is found again by its name");
    double progress = results_progress(&reports, input);
    require(progress >= 0 && progress <= 1, "progress is from 0 to 1");
    CompilerError error;
    for (Str rest = input; results_next_error(&rest, &error);)
        require(error.line >= 0 && error.column >= 0, "a place is not negative");
}
