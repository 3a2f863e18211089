package darn_runtime.running;

import java.util.concurrent.TimeUnit;

/**
 * The limits of the test that is running. Counting steps stops a loop at once, and at the same point on a busy machine.
 * Once a test is stopped, every step throws, so catching that is of no use.
 */
final class Meter {
    static final long UNLIMITED = Long.MAX_VALUE / 2;

    private static final int PORTION = 1000;

    private static long steps;
    private static long mostSteps = UNLIMITED;
    private static volatile long deadline;
    private static volatile Stop stop;
    private static volatile boolean isLate;

    /** Why a test was stopped. Its trace says where. */
    static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        final Status status;
        final int exitStatus;

        Stop(Status status, String message, int exitStatus) {
            super(message, null, false, true);
            this.status = status;
            this.exitStatus = exitStatus;
        }
    }

    private Meter() {
    }

    static synchronized void begin(long allowedSteps, long ms) {
        deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(ms);
        mostSteps = allowedSteps;
        steps = PORTION;
        Hooks.fuel = PORTION;
        stop = null;
        isLate = false;
    }

    static synchronized long steps() {
        return steps - Hooks.fuel;
    }

    /** Below zero while there is time. */
    static long overdueMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - deadline);
    }

    /** Null while it may go on. */
    static Stop reason() {
        return stop;
    }

    static boolean isLate() {
        return isLate;
    }

    static void expire() {
        isLate = true;
        Hooks.fuel = 0;
    }

    static synchronized void refill() {
        if (stop == null && (isLate || (steps >= mostSteps && !forgivesInitialiser()))) {
            stop = new Stop(Status.HUNG, "it does not end", 0);
        }
        if (stop != null) {
            Hooks.fuel = 0;
            throw stop;
        }
        steps += PORTION;
        Hooks.fuel = PORTION;
    }

    static void exit(int status) {
        halt(new Stop(Status.CRASHED, "it calls System.exit(" + status + ")", status));
    }

    static synchronized void halt(Stop reason) {
        stop = stop == null ? reason : stop;
        refill();
    }

    /** In the survey, another test may have paid for a class's initialiser. */
    private static boolean forgivesInitialiser() {
        boolean isInitialising = StackWalker.getInstance().walk(
            frames -> frames.limit(PORTION / 10).anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
        steps = isInitialising ? 0 : steps;
        return isInitialising;
    }
}
