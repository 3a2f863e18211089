package darn_runtime.running;

import darn_runtime.classes.Purpose;
import darn_runtime.compiling.Variant;
import darn_runtime.wire.Json;
import darn_runtime.wire.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Answers `run`: the surveyed tests, on the loaded patches. */
public final class Judge {
    final Rig rig;
    final List<Known> tests = new ArrayList<>();

    private long mostSteps;

    /** `ledger` is the survey's, which may have been made by another worker. */
    public Judge(Rig rig, Value ledger) {
        this.rig = rig;
        rig.loaders.renewsLibraries = ledger.get("renews_libraries").isTrue();
        for (Value row : ledger.get("tests").items()) {
            Known test = new Known(row);
            tests.add(test);
            mostSteps = Math.max(mostSteps, test.steps);
        }
    }

    /** It answers for fewer jobs than it was given if this JVM is spent. A rough job is passed over once time is up. */
    public Map<String, Object> run(Value request, List<Variant> variants) throws InterruptedException {
        long start = System.currentTimeMillis();
        List<Object> results = new ArrayList<>();
        for (Value job : request.get("jobs").items()) {
            boolean isLate = System.currentTimeMillis() - start >= request.get("left_ms").whole();
            Variant variant = variants.get(job.get("variant").index());
            if (!rig.isSpent()) {
                results.add(isLate && job.get("rough").isTrue() ? List.of() : runOne(job, variant));
            }
        }
        return Json.object("results", results);
    }

    long allowedSteps(Known test, double patience) {
        return Known.allowedSteps(test.steps, test.fails ? mostSteps : 0, patience);
    }

    private List<Object> runOne(Value request, Variant variant) throws InterruptedException {
        if (variant.classes == null) { // it compiles for another module, and not for this one
            return List.of(List.of(Status.CRASHED.word(), 0));
        }
        Job job = new Job(rig, request.get("tolerance").index());
        List<Value> indexes = request.get("tests").items();
        for (int i = 0; i < indexes.size(); i++) {
            Known test = tests.get(indexes.get(i).index());
            job.add(test, allowedSteps(test, request.get("patience").number()), request.get("ms").get(i).whole());
        }
        List<Object> results = new ArrayList<>();
        for (Ending ending : job.run(variant, Purpose.JUDGING, new Variation(0, 0))) {
            results.add(List.of(ending.status.word(), ending.closeness()));
        }
        return results;
    }
}
