package darn_runtime.running;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs the project's code on a thread of its own, keeps the time, and ends the threads that it leaves behind. */
final class Attendant {
    private static final long WATCH_MS = 10;
    /** A thread that is stopped ends at its next step, unless it is deep in a library or the collector is busy. */
    private static final long GRACE_MS = 2000;
    private static final int MOST_THREADS = 500;

    private final ThreadGroup group = new ThreadGroup("main");
    private volatile Throwable escaped;
    private volatile boolean isSpent;

    /** Whether a thread could not be ended, so that this JVM should be. */
    boolean isSpent() {
        return isSpent;
    }

    /** The meter must have begun. It gives what the work threw, or null. */
    Throwable run(ClassLoader loader, Callable<?> work) throws InterruptedException {
        escaped = null;
        Thread thread = new Thread(group, () -> attempt(work), "main");
        thread.setContextClassLoader(loader);
        thread.start();
        for (thread.join(WATCH_MS); thread.isAlive(); thread.join(WATCH_MS)) {
            if (Meter.overdueMs() > GRACE_MS) {
                isSpent = true;
                return new InterruptedException();
            }
            if (Meter.overdueMs() > 0 && !Meter.isLate()) {
                Meter.expire();
                group.interrupt();
            }
        }
        return escaped;
    }

    /** For a program, which lives as long as any of its threads that is no daemon. */
    void awaitOthers() throws InterruptedException {
        for (Thread other : others()) {
            if (!other.isDaemon()) {
                other.join();
            }
        }
    }

    /** Those that wait are woken and not waited for: they may be a pool's, and do no harm until they run. */
    void endOthers() {
        List<Thread> others = others();
        isSpent |= others.size() > MOST_THREADS;
        if (others.isEmpty()) {
            return;
        }
        boolean wasLate = Meter.isLate();
        Meter.expire();
        others.forEach(Thread::interrupt);
        long deadline = System.currentTimeMillis() + (wasLate ? GRACE_MS / 4 : GRACE_MS);
        for (Thread other : others) {
            while (other.getState() == Thread.State.RUNNABLE && !isInNativeCode(other) && !isSpent) {
                Thread.yield();
                isSpent = System.currentTimeMillis() > deadline;
            }
        }
    }

    /** As one is that waits on a socket. */
    private static boolean isInNativeCode(Thread thread) {
        StackTraceElement[] frames = thread.getStackTrace();
        return frames.length > 0 && frames[0].isNativeMethod() && !frames[0].getClassName().startsWith("java.lang.");
    }

    private void attempt(Callable<?> work) {
        try {
            work.call();
        } catch (Throwable thrown) {
            escaped = thrown;
        }
    }

    private List<Thread> others() {
        Thread[] all = new Thread[group.activeCount() + 1];
        List<Thread> others = new ArrayList<>();
        for (int i = group.enumerate(all) - 1; i >= 0; i--) {
            if (all[i] != Thread.currentThread()) {
                others.add(all[i]);
            }
        }
        return others;
    }
}
