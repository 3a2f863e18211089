package darn_runtime.classes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The lines that have probes, numbered as their classes are loaded. */
public final class Places {
    public static final int MOST = 1 << 22;

    private final List<List<Object>> places = new ArrayList<>();
    private final Map<List<Object>, Integer> numbers = new HashMap<>();

    /** -1 if it gets no probe. */
    synchronized int number(SourceText source, int line) {
        if (!source.hasStatementAt(line) || places.size() == MOST) {
            return -1;
        }
        return numbers.computeIfAbsent(List.of(source.file, line), place -> {
            places.add(place);
            return places.size() - 1;
        });
    }

    public synchronized int count() {
        return places.size();
    }

    /** Its file and its line. */
    public synchronized List<Object> get(int number) {
        return places.get(number);
    }
}
