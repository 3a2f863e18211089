/* Linked into the darn that has sanitizers. Its processes are many and their stderr is often dropped, so reports go to
 * files; and its forks leave by _exit, which would lose their counts of lines. */

// NOLINTBEGIN(bugprone-reserved-identifier)
const char *__asan_default_options(void);
const char *__ubsan_default_options(void);

const char *__asan_default_options(void) {
    return "log_path=" DARN_REPORTS "/report";
}

const char *__ubsan_default_options(void) {
    return "print_stacktrace=1:log_path=" DARN_REPORTS "/report";
}

void __gcov_dump(void);
_Noreturn void __real__exit(int status);
_Noreturn void __wrap__exit(int status);

void __wrap__exit(int status) {
    __gcov_dump();
    __real__exit(status);
}
// NOLINTEND(bugprone-reserved-identifier)
