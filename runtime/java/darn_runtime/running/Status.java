package darn_runtime.running;

import java.util.Locale;

/** How a test ended, from the best to the worst. */
enum Status {
    PASSED,
    SKIPPED,
    FAILED,
    CRASHED,
    HUNG,
    FLOODED,
    GREEDY;

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean fails() {
        return compareTo(FAILED) >= 0;
    }

    boolean isStuck() {
        return compareTo(HUNG) >= 0;
    }
}
