package darn_runtime.running;

import darn_runtime.classes.ProjectLoader;
import darn_runtime.classes.Purpose;
import darn_runtime.compiling.Variant;
import darn_runtime.frameworks.Observer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Some tests, run on one variant until enough of them have failed. */
final class Job implements Observer {
    private final Rig rig;
    private final List<Known> tests = new ArrayList<>();
    private final Map<String, long[]> limits = new HashMap<>();
    private final Map<String, Ending> endings = new HashMap<>();
    private int failuresLeft;
    private boolean isSpoiled;

    Job(Rig rig, int tolerance) {
        this.rig = rig;
        failuresLeft = tolerance;
    }

    void add(Known test, long steps, long ms) {
        tests.add(test);
        limits.put(test.key, new long[] {steps, ms + 2 * test.setupMs});
    }

    /** Those of the first tests, up to the last that ran. */
    List<Ending> run(Variant variant, Purpose purpose, Variation variation) throws InterruptedException {
        rig.surroundings.reset(null);
        boolean isProgram = rig.launch.adapter() == null;
        ProjectLoader loader =
            isProgram ? rig.loaders.fresh(variant.classes, purpose) : rig.loaders.take(variant, purpose);
        Hooks.chosen = variant.number;
        Hooks.variation = variation;
        List<Ending> results = new ArrayList<>();
        while (results.size() < tests.size() && !isOver()) {
            results.addAll(runTogether(loader, nextOfOneClass(results.size())));
        }
        rig.attendant.endOthers();
        rig.loaders.giveBack(loader, isSpoiled || rig.isSpent());
        return results;
    }

    private List<String> nextOfOneClass(int first) {
        List<String> keys = new ArrayList<>();
        for (int i = first; i < tests.size() && tests.get(i).group == tests.get(first).group; i++) {
            keys.add(tests.get(i).key);
        }
        return keys;
    }

    /** The framework has its own order, and a test that it never came to has not passed. */
    private List<Ending> runTogether(ProjectLoader loader, List<String> keys) throws InterruptedException {
        started(keys.get(0));
        Throwable failure = rig.attendant.run(loader, () -> {
            rig.framework(loader).run(loader, keys, false, this);
            return null;
        });
        int count = keys.size();
        while (isOver() && failure == null && count > 1 && !endings.containsKey(keys.get(count - 1))) {
            count--;
        }
        List<Ending> results = new ArrayList<>();
        for (String key : keys.subList(0, count)) {
            if (!endings.containsKey(key)) {
                note(key, new Ending(failure != null ? failure : new IllegalStateException("it was not run"), false));
            }
            results.add(endings.get(key));
        }
        return results;
    }

    @Override
    public void started(String key) {
        if (!isOver()) {
            Hooks.assertions = 0;
            rig.surroundings.forgetVolume();
            Meter.begin(limits.get(key)[0], limits.get(key)[1]);
        }
    }

    @Override
    public void finished(String key, String name, Throwable failure, boolean isSkipped) {
        if (!isOver()) {
            note(key, rig.ending(failure, isSkipped));
        }
    }

    @Override
    public boolean isOver() {
        return failuresLeft <= 0 || rig.isSpent();
    }

    private void note(String key, Ending ending) {
        endings.put(key, ending);
        isSpoiled |= ending.mayHaveSpoiledClasses();
        failuresLeft = ending.status.isStuck() ? 0 : failuresLeft - (ending.status.fails() ? 1 : 0);
    }
}
