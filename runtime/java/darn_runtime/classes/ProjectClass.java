package darn_runtime.classes;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** A class of the project or of its tests, as it was compiled. */
public final class ProjectClass {
    public final ClassFile file;
    /** Null if it may not be patched. A class that uses a test framework is a test, whatever its name. */
    public final SourceText source;

    final Path origin;

    private final byte[] bytes;
    private final Map<Purpose, byte[]> instrumented = new EnumMap<>(Purpose.class);

    ProjectClass(String name, byte[] bytes, Path origin, Sources sources) {
        this.bytes = bytes;
        this.origin = origin;
        file = new ClassFile(bytes);
        boolean isTest = file.mentions("org/junit/") || file.mentions("Lorg/junit/") || file.mentions("junit/");
        source = isTest ? null : sources.of(name, file.sourceName(), origin);
    }

    synchronized byte[] bytesFor(Purpose purpose, Places places) {
        if (!instrumented.containsKey(purpose)) {
            IntUnaryOperator numbers = line -> places.number(source, line);
            instrumented.put(purpose,
                             new Instrumenter(new ClassFile(bytes), source == null, purpose, numbers).instrumented());
        }
        return instrumented.get(purpose);
    }
}
