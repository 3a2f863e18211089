package darn_runtime.compiling;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A source with many patches in it at once, and which part of the text is whose. */
final class Weave {
    final Unit unit;

    private final StringBuilder text = new StringBuilder();
    /** By where each part begins; null for one of the original's. */
    private final TreeMap<Long, Variant> owners = new TreeMap<>();

    Weave(Outline outline, List<Variant> variants) {
        String source = outline.source.text;
        int copied = 0;
        for (Routine routine : outline.routines) {
            Map<Variant, String> bodies = new TreeMap<>((a, b) -> a.number - b.number);
            for (Variant variant : variants) {
                if (variant.sites.contains(routine.site)) {
                    bodies.put(variant, routine.body(source, variant.edits.get(outline)));
                }
            }
            if (bodies.isEmpty()) {
                continue;
            }
            add(null, source.substring(copied, routine.start) + routine.choiceOpening());
            bodies.forEach((variant, body) -> add(variant, routine.choice(variant.number, body)));
            copied = routine.end + 1;
            add(null, "}" + source.substring(routine.start, copied));
            if (!routine.isConstructor) {
                bodies.forEach((variant, body) -> add(variant, routine.copy(variant.number, body)));
            }
        }
        add(null, source.substring(copied));
        unit = new Unit(outline.source.file, text.toString());
    }

    /** Null where the text is the original's. */
    Variant ownerAt(long position) {
        Map.Entry<Long, Variant> part = owners.floorEntry(position);
        return part == null ? null : part.getValue();
    }

    private void add(Variant owner, String part) {
        owners.put((long)text.length(), owner);
        text.append(part);
    }
}
