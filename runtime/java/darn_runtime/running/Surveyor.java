package darn_runtime.running;

import darn_runtime.classes.ProjectClass;
import darn_runtime.running.Census.Entry;
import darn_runtime.wire.Json;
import darn_runtime.wire.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Answers `survey`. */
public final class Surveyor {
    private final Rig rig;
    private final Value start;
    private Census census;

    public Surveyor(Rig rig, Value start) {
        this.rig = rig;
        this.start = start;
    }

    /** Where another module's tests fail, every line that these ran is of interest. */
    public Map<String, Object> survey(boolean wantsAllPlaces) throws InterruptedException {
        Throwable trouble = takeCensus();
        if (trouble != null) {
            return rig.launch.explain(trouble);
        }
        List<String> names = census.entries.stream().map(entry -> entry.known.name).collect(Collectors.toList());
        List<String> chosen = rig.launch.thoseThatRan(names);
        census.entries.removeIf(entry -> chosen != names && !chosen.contains(entry.known.name));
        for (Entry entry : census.entries) {
            if (exitsByItself(entry.ending)) {
                return Json.object(
                    "trouble", entry.known.name + " calls System.exit, which ends the run before its result is known",
                    "remedy", "tests are never patched: take the call out of the test");
            }
            if (entry.ending.status.fails()) {
                census.findings.add(entry.ending, entry.covered);
            } else if (wantsAllPlaces) {
                census.findings.places.or(entry.covered);
            }
        }
        return describe();
    }

    /** If a library asked for a class of the project, the tests are run both ways to see whether that matters. */
    private Throwable takeCensus() throws InterruptedException {
        census = new Census(rig, start.get("hang_ms").whole(), start.get("test_ms").whole());
        Throwable trouble = census.take();
        if (!rig.loaders.librariesWantProject()) {
            return trouble;
        }
        List<Status> apart = statuses();
        rig.loaders.renewsLibraries = true;
        census = new Census(rig, start.get("hang_ms").whole(), start.get("test_ms").whole());
        trouble = census.take();
        rig.loaders.renewsLibraries = !statuses().equals(apart);
        return trouble;
    }

    private List<Status> statuses() {
        return census.entries.stream().map(entry -> entry.ending.status).collect(Collectors.toList());
    }

    /** An exit in the project's own code is a fault like any other. */
    private boolean exitsByItself(Ending ending) {
        if (!(ending.cause instanceof Meter.Stop) || ending.status != Status.CRASHED) {
            return false;
        }
        for (StackTraceElement frame : ending.cause.getStackTrace()) {
            ProjectClass own = rig.store.find(frame.getClassName());
            if (own != null) {
                return own.source == null;
            }
        }
        return false;
    }

    private Map<String, Object> describe() {
        List<Object> tests = new ArrayList<>();
        List<Object> known = new ArrayList<>();
        for (Entry entry : census.entries) {
            Ending ending = entry.ending;
            tests.add(Json.object("name", entry.known.name, "status", ending.status.word(), "detail", ending.detail(),
                                  "closeness", ending.closeness(), "ms", entry.ms, "covered",
                                  census.findings.marks(entry.covered)));
            known.add(entry.known.row());
        }
        Map<String, Object> reply = census.findings.fields();
        reply.put("tests", tests);
        reply.put("ledger", Json.object("tests", known, "renews_libraries", rig.loaders.renewsLibraries));
        return reply;
    }
}
