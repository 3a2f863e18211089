package darn_runtime.running;

import darn_runtime.wire.Value;
import java.util.List;

/** What the survey found out about a test, for every worker to run it by. */
final class Known {
    private static final long LEAST_STEPS = 20_000;
    private static final long OWN_FACTOR = 10;
    private static final long OTHERS_FACTOR = 3;
    private static final long MOST_BORROWED_STEPS = 3_000_000;

    final String key;
    final String name;
    final int group;
    /** Of its class's setting up. */
    final long setupMs;
    /** With those of the setting up; 0 if it did not end. */
    final long steps;
    final boolean fails;

    Known(String key, String name, int group, long setupMs, long steps, boolean fails) {
        this.key = key;
        this.name = name;
        this.group = group;
        this.setupMs = setupMs;
        this.steps = steps;
        this.fails = fails;
    }

    Known(Value row) {
        this(row.get(0).text(), row.get(1).text(), row.get(2).index(), row.get(3).whole(), row.get(4).whole(),
             row.get(5).isTrue());
    }

    List<Object> row() {
        return List.of(key, name, group, setupMs, steps, fails);
    }

    /** A test that fails early says little of the steps that it should take, so those of the others count too. */
    static long allowedSteps(long own, long others, double patience) {
        long usual = Math.max(own * OWN_FACTOR, Math.min(others * OTHERS_FACTOR, MOST_BORROWED_STEPS));
        return (long)Math.min((LEAST_STEPS + usual) * patience * patience, Meter.UNLIMITED);
    }
}
