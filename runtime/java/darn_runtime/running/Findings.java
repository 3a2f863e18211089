package darn_runtime.running;

import darn_runtime.classes.ClassStore;
import darn_runtime.classes.ProjectClass;
import darn_runtime.wire.Json;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What failing runs tell of the fault: the lines that they ran, the stack of a crash, the texts that were wanted. */
final class Findings {
    private static final int MOST_FRAMES = 32;
    private static final int MOST_MISMATCHES = 8;

    final BitSet places = new BitSet();

    private final ClassStore store;
    private final List<Object> mismatches = new ArrayList<>();
    private final Set<String> expectedExceptions = new TreeSet<>();
    private final List<Object> frames = new ArrayList<>();
    private String thrown;

    Findings(ClassStore store) {
        this.store = store;
    }

    /** The lines that have run since it was last called. */
    BitSet takeHits() {
        BitSet hits = new BitSet();
        for (int i = store.places.count() - 1; i >= 0; i--) {
            if (Hooks.HITS[i]) {
                hits.set(i);
                Hooks.HITS[i] = false;
            }
        }
        return hits;
    }

    void add(Ending ending, BitSet covered) {
        places.or(covered);
        if (!ending.mismatch().isEmpty() && mismatches.size() < MOST_MISMATCHES) {
            mismatches.add(ending.mismatch());
        }
        if (ending.expectedException() != null) {
            expectedExceptions.add(ending.expectedException());
        }
        if (!frames.isEmpty() || ending.cause == null) {
            return;
        }
        thrown = ending.cause.getClass().getSimpleName();
        for (StackTraceElement frame : ending.cause.getStackTrace()) {
            ProjectClass own = store.find(frame.getClassName());
            if (own != null && own.source != null && frame.getLineNumber() > 0 && frames.size() < MOST_FRAMES) {
                frames.add(Json.object("file", own.source.file, "line", frame.getLineNumber(), "function",
                                       frame.getMethodName()));
            }
        }
    }

    /** A character for each of the places. */
    String marks(BitSet covered) {
        StringBuilder marks = new StringBuilder();
        places.stream().forEach(place -> marks.append(covered.get(place) ? '1' : '0'));
        return marks.toString();
    }

    Map<String, Object> fields() {
        List<Object> rows = new ArrayList<>();
        places.stream().forEach(place -> rows.add(store.places.get(place)));
        return Json.object("places", rows, "mismatches", mismatches, "frames", frames, "thrown", thrown,
                           "expected_exceptions", expectedExceptions);
    }
}
