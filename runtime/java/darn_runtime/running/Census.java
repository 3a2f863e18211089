package darn_runtime.running;

import darn_runtime.classes.ProjectLoader;
import darn_runtime.classes.Purpose;
import darn_runtime.frameworks.Observer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** One run of all the tests on the code as it is, with probes. */
final class Census implements Observer {
    private static final double NANOS_A_MS = 1e6;
    /** Once one test has hung, the next that seems to is given less time. */
    private static final int LATER_HANG_DIVISOR = 40;
    private static final int SLOWEST_FACTOR = 20;

    static final class Entry {
        Known known;
        Ending ending;
        BitSet covered;
        double ms;
    }

    final List<Entry> entries = new ArrayList<>();
    final Findings findings;

    private final Rig rig;
    private final ProjectLoader loader;
    private final long hangMs;
    private final boolean isLimitFixed;
    private boolean hasHung;
    private double slowestMs;
    private long startNanos;

    private int group;
    /** What ran in the group before its first test did; null until then. */
    private BitSet setupCovered;
    private long setupSteps;
    private long setupMs;

    /** `testMs` is the user's limit, or 0. */
    Census(Rig rig, long hangMs, long testMs) {
        this.rig = rig;
        this.hangMs = testMs > 0 ? testMs : hangMs;
        isLimitFixed = testMs > 0;
        loader = rig.loaders.fresh(Map.of(), Purpose.SURVEYING);
        findings = new Findings(rig.store);
    }

    /** It gives what kept the tests from being found, or null. */
    Throwable take() throws InterruptedException {
        rig.surroundings.reset(null);
        findings.takeHits();
        List<List<String>> groups = new ArrayList<>();
        startMeter();
        Throwable trouble = rig.attendant.run(loader, () -> groups.addAll(rig.framework(loader).discover(loader)));
        for (group = 0; trouble == null && group < groups.size(); group++) {
            runGroup(groups.get(group));
        }
        rig.attendant.endOthers();
        return trouble;
    }

    private void runGroup(List<String> keys) throws InterruptedException {
        setupCovered = null;
        int first = entries.size();
        startMeter();
        Throwable failure = rig.attendant.run(loader, () -> {
            rig.framework(loader).run(loader, keys, true, this);
            return null;
        });
        if (failure != null && entries.size() - first < keys.size()) {
            String key = keys.get(entries.size() - first);
            finished(key, key, failure, false);
        }
    }

    private void startMeter() {
        long later = Math.max(hangMs / LATER_HANG_DIVISOR, (long)slowestMs * SLOWEST_FACTOR);
        Meter.begin(Meter.UNLIMITED, hasHung && !isLimitFixed ? Math.min(later, hangMs) : hangMs);
        startNanos = System.nanoTime() - loader.busyNanos();
    }

    private double elapsedMs() {
        return Math.max(System.nanoTime() - loader.busyNanos() - startNanos, 0) / NANOS_A_MS;
    }

    @Override
    public void started(String key) {
        endSetup();
        Hooks.assertions = 0;
        rig.surroundings.forgetVolume();
        startMeter();
    }

    private void endSetup() {
        if (setupCovered == null) {
            setupCovered = findings.takeHits();
            setupSteps = Meter.steps();
            setupMs = (long)elapsedMs();
        }
    }

    @Override
    public void finished(String key, String name, Throwable failure, boolean isSkipped) {
        endSetup();
        Entry entry = new Entry();
        long steps = setupSteps + Meter.steps();
        entry.ending = rig.ending(failure, isSkipped);
        entry.ms = elapsedMs();
        Status status = entry.ending.status;
        if (status.isStuck()) {
            rig.attendant.endOthers(); // JUnit leaves a test running that has passed its time
            Thread.interrupted();
        }
        hasHung |= status == Status.HUNG;
        slowestMs = Math.max(slowestMs, status.isStuck() ? 0 : entry.ms);
        entry.known = new Known(key, name, group, setupMs, status.isStuck() ? 0 : steps, status.fails());
        entry.covered = findings.takeHits();
        entry.covered.or(setupCovered);
        entries.add(entry);
        startMeter();
    }

    @Override
    public boolean isOver() {
        return false;
    }
}
