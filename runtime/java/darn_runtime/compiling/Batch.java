package darn_runtime.compiling;

import darn_runtime.classes.ProjectClass;
import darn_runtime.wire.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** Compiles many patches in one run of the compiler. Those that it refuses are taken out, and it runs again. */
final class Batch {
    private static final int MOST_ROUNDS = 5;
    /** The versions of a constructor are all in one method, whose code may have 64 KB. */
    private static final int MOST_CONSTRUCTOR_CHARACTERS = 100_000;

    private final Workshop workshop;
    private final List<Variant> woven = new ArrayList<>();
    private final Map<Routine, Integer> constructorSizes = new HashMap<>();

    Batch(Workshop workshop) {
        this.workshop = workshop;
    }

    /** Takes it, if all its edits are in the bodies of routines that have room. */
    void offer(Variant variant) {
        Set<Integer> sites = new LinkedHashSet<>();
        for (Map.Entry<Outline, List<Edit>> part : variant.edits.entrySet()) {
            for (Edit edit : part.getValue()) {
                Routine routine = part.getKey().routineHolding(edit);
                if (routine == null || !hasRoom(routine)) {
                    return;
                }
                sites.add(routine.site);
            }
        }
        variant.sites.addAll(sites);
        woven.add(variant);
    }

    /** Each variant that it took gets its classes or its error, or neither if the errors were nobody's. */
    Map<String, ProjectClass> compile() throws IOException {
        for (int round = 0; round < MOST_ROUNDS && !woven.isEmpty(); round++) {
            Set<Outline> outlines = new LinkedHashSet<>();
            woven.forEach(variant -> outlines.addAll(variant.edits.keySet()));
            Map<Unit, Weave> weaves = new HashMap<>();
            for (Outline outline : outlines) {
                Weave weave = new Weave(outline, woven);
                weaves.put(weave.unit, weave);
            }
            Compiled result = workshop.compile(new ArrayList<>(weaves.keySet()), outlines);
            if (!result.hasFailed()) {
                Map<String, ProjectClass> classes = workshop.store.adopt(result.classes);
                woven.forEach(variant -> variant.classes = classes);
                return classes;
            }
            if (result.isUnparsed) {
                blameUnparsed();
            } else {
                result.errors.forEach(said -> blame(weaves.get(said.getSource()), said));
            }
            if (!woven.removeIf(variant -> variant.error != null)) {
                break;
            }
        }
        return Map.of();
    }

    private boolean hasRoom(Routine routine) {
        return !routine.isConstructor ||
            constructorSizes.merge(routine, routine.end - routine.start, Integer::sum) <= MOST_CONSTRUCTOR_CHARACTERS;
    }

    private static void blame(Weave weave, Diagnostic<? extends JavaFileObject> said) {
        Variant owner = weave == null ? null : weave.ownerAt(said.getPosition());
        if (owner != null) {
            owner.error = Json.object("message", said.getCode());
        }
    }

    /** A syntax error spills over into the text that follows it, so each body is parsed on its own. */
    private void blameUnparsed() throws IOException {
        Map<Unit, Variant> owners = new HashMap<>();
        for (Variant variant : woven) {
            variant.edits.forEach((outline, edits) -> {
                for (Edit edit : edits) {
                    String body = outline.routineHolding(edit).body(outline.source.text, edits);
                    owners.put(new Unit(owners.size() + ".java", "class C { void m() {" + body + "\n}}"), variant);
                }
            });
        }
        Compiled result = new Compiled();
        workshop.javac.task(new ArrayList<>(owners.keySet()), workshop.sample(woven.get(0).edits.keySet()), result)
            .parse();
        result.errors.forEach(said -> owners.get(said.getSource()).error = Json.object("message", said.getCode()));
    }
}
