package darn_runtime.compiling;

import darn_runtime.classes.ClassFile;
import darn_runtime.classes.ClassStore;
import darn_runtime.classes.ProjectClass;
import darn_runtime.classes.SourceText;
import darn_runtime.wire.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns patches into classes. */
public final class Workshop {
    public final Javac javac;
    public final ClassStore store;

    private final Map<String, Outline> outlines = new HashMap<>();
    private final Dependents dependents;
    private int sites;

    public Workshop(Javac javac, ClassStore store) {
        this.javac = javac;
        this.store = store;
        dependents = new Dependents(store);
    }

    /** The variant with no patch comes first. */
    public List<Variant> build(List<Value> patches) throws IOException {
        List<Variant> variants = new ArrayList<>(List.of(new Variant(0)));
        Batch batch = new Batch(this);
        for (Value patch : patches) {
            Variant variant = read(variants.size(), patch);
            variants.add(variant);
            batch.offer(variant);
        }
        variants.get(0).classes = batch.compile();
        for (Variant variant : variants) {
            if (variant.classes == null && variant.error == null) {
                compileAlone(variant);
            }
        }
        return variants;
    }

    /** Null if no class of this class path is known to come from it. */
    public ClassFile classOf(SourceText source) {
        ProjectClass made = store.madeOf(source);
        return made == null ? null : made.file;
    }

    Compiled compile(List<Unit> units, Collection<Outline> from) {
        return javac.compile(units, sample(from));
    }

    ClassFile sample(Collection<Outline> from) {
        return from.stream()
            .map(outline -> classOf(outline.source))
            .max(Comparator.comparing(ClassFile::release))
            .orElse(null);
    }

    /** A file that another module has does not concern these tests. */
    private Variant read(int number, Value patch) throws IOException {
        Variant variant = new Variant(number);
        for (Map.Entry<String, Value> part : patch.fields().entrySet()) {
            SourceText source = store.sources.text(part.getKey());
            if (!outlines.containsKey(source.file) && classOf(source) == null) {
                continue;
            }
            List<Edit> edits = new ArrayList<>();
            part.getValue().items().forEach(row -> edits.add(new Edit(source, row)));
            variant.edits.put(outline(source), edits);
        }
        return variant;
    }

    private Outline outline(SourceText source) throws IOException {
        if (!outlines.containsKey(source.file)) {
            List<Unit> units = List.of(new Unit(source.file, source.text));
            Outline outline = new Outline(source, javac.task(units, classOf(source), new Compiled()));
            outline.routines.forEach(routine -> routine.site = sites++);
            outlines.put(source.file, outline);
        }
        return outlines.get(source.file);
    }

    private void compileAlone(Variant variant) throws IOException {
        List<Unit> units = new ArrayList<>();
        Set<SourceText> others = new LinkedHashSet<>();
        for (Map.Entry<Outline, List<Edit>> part : variant.edits.entrySet()) {
            SourceText source = part.getKey().source;
            units.add(new Unit(source.file, Edit.apply(source.text, 0, source.text.length(), part.getValue())));
            for (Edit edit : part.getValue()) {
                others.addAll(dependents.of(source, part.getKey().exportAt(edit)));
            }
        }
        variant.edits.keySet().forEach(outline -> others.remove(outline.source));
        others.forEach(source -> units.add(new Unit(source.file, source.text)));
        Compiled result = units.isEmpty() ? new Compiled() : compile(units, variant.edits.keySet());
        variant.sites.clear();
        variant.error = result.hasFailed() ? result.firstError() : null;
        variant.classes = result.hasFailed() ? null : store.adopt(result.classes);
    }
}
