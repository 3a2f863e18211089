package darn_runtime.running;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** One run of a test in which one of its constants is changed, and what its assertions were given. */
final class Variation {
    private static final int MOST_ASSERTIONS = 200;
    private static final int FURTHEST_STEP = 9;
    private static final double[] FACTORS = {0.5, 0.9, 1.1, 2};

    final List<String> assertions = new ArrayList<>();
    /** The constants that the test has come to. */
    int constants;
    /** In words; null if nothing was changed. */
    String change;
    /** Whether the constant was only what an assertion expects. */
    boolean isIdle;

    private final int due;
    private final long seed;
    private final Deque<String> arguments = new ArrayDeque<>();
    private String changed;

    /** `due` counts from 1; with 0, nothing is changed. */
    Variation(int due, long seed) {
        this.due = due;
        this.seed = seed;
    }

    boolean isDue() {
        return ++constants == due;
    }

    <T> T note(T old, T fresh) {
        int line = new Throwable().getStackTrace()[2].getLineNumber();
        changed = Shown.of(fresh);
        change = old.equals(fresh) ? null : changed + " for the " + Shown.of(old) + " at line " + line;
        return fresh;
    }

    /** The sign is kept, since the code may rest on it. */
    long near(long value) {
        Random chance = new Random(seed);
        long[] others = {value + 1, value - 1, value + 2, value * 2, value / 2, value + chance.nextInt(FURTHEST_STEP)};
        long other = others[chance.nextInt(others.length)];
        return (other < 0) == (value < 0) && (other == (int)other) == (value == (int)value) ? other : value;
    }

    double near(double value) {
        return value == 0 ? 1 : value * FACTORS[new Random(seed).nextInt(FACTORS.length)];
    }

    String near(String value) {
        if (value.isEmpty()) {
            return value;
        }
        Random chance = new Random(seed);
        int here = chance.nextInt(value.length());
        String front = value.substring(0, here);
        String other = String.valueOf(value.charAt(chance.nextInt(value.length())));
        int there = here + 1 + chance.nextInt(value.length() - here);
        String[] others = {front + value.substring(here + 1),
                           front + other + value.substring(here),
                           front + other + value.substring(here + 1),
                           value.substring(0, here + 1),
                           front + value.substring(there),
                           value.substring(0, there) + value.substring(here),
                           value + value,
                           value.toUpperCase(Locale.ROOT)};
        return others[chance.nextInt(others.length)];
    }

    void see(Object value) {
        if (assertions.size() < MOST_ASSERTIONS) {
            arguments.addFirst(Shown.of(value));
        }
    }

    void endAssertion() {
        if (arguments.isEmpty()) {
            return;
        }
        if (changed != null) {
            isIdle = arguments.size() > 1 && arguments.contains(changed) && !arguments.getLast().equals(changed);
            changed = null;
        }
        assertions.add("(" + String.join(", ", arguments) + ")");
        arguments.clear();
    }
}
