package darn_runtime.running;

import darn_runtime.classes.ProjectLoader;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** A digest of all that a loader's static fields lead to. It tells whether a run has left anything behind. */
final class StaticState {
    private static final int MOST_OBJECTS = 20_000;
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    /** By the beginnings of their names: classes whose objects do not change, or not in a way that a test would see. */
    private static final List<String> STEADY =
        List.of("java.lang.Class", "java.lang.reflect.", "java.time.", "java.util.Locale", "java.util.regex.Pattern",
                "java.math.MathContext", "java.util.UUID", "java.util.Currency", "sun.nio.cs.", "java.io.File",
                "sun.nio.fs.UnixPath", "java.net.URI", "java.util.logging.", "org.slf4j.", "ch.qos.logback.",
                "org.apache.logging.", "java.util.Comparator", "java.util.Collections$Reverse");

    private final ProjectLoader loader;
    private final Map<Class<?>, List<Field>> fields = new HashMap<>();
    private final Deque<Object> waiting = new ArrayDeque<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private long digest;

    StaticState(ProjectLoader loader) {
        this.loader = loader;
    }

    /** Null if something cannot be looked into. The classes must have been initialised. */
    Long digest() {
        digest = loader.stateful().size();
        seen.clear();
        waiting.clear();
        try {
            for (Class<?> type : loader.stateful()) {
                addFields(type, null);
            }
            while (!waiting.isEmpty()) {
                if (seen.size() > MOST_OBJECTS || !addContents(waiting.poll())) {
                    return null;
                }
            }
            return digest;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError | Meter.Stop closed) {
            return null;
        }
    }

    private void mix(long value) {
        digest = (Long.rotateLeft(digest, Byte.SIZE) ^ value) * MULTIPLIER;
    }

    private void add(Object value) {
        boolean isPlain = value instanceof Number || value instanceof CharSequence || value instanceof Boolean ||
                          value instanceof Character || value instanceof AtomicBoolean;
        if (value == null || (isPlain && value.getClass().getClassLoader() == null)) {
            mix(value instanceof Double ? value.hashCode() : Objects.toString(value).hashCode());
            return;
        }
        mix(System.identityHashCode(value));
        if (seen.add(value)) {
            waiting.add(value);
        }
    }

    /** The static ones, if there is no object. */
    private void addFields(Class<?> type, Object object) throws IllegalAccessException {
        for (Field field : fields.computeIfAbsent(type, StaticState::openFields)) {
            if (Modifier.isStatic(field.getModifiers()) == (object == null)) {
                add(field.get(object));
            }
        }
    }

    private static List<Field> openFields(Class<?> type) {
        List<Field> open = new ArrayList<>();
        for (Field field : type.getDeclaredFields()) {
            field.setAccessible(true);
            open.add(field);
        }
        return open;
    }

    private boolean addContents(Object object) throws IllegalAccessException {
        Class<?> type = object.getClass();
        if (type.isArray()) {
            addArray(object);
            return true;
        }
        for (; type.getClassLoader() == loader; type = type.getSuperclass()) {
            addFields(type, object);
        }
        if (type == Object.class || type == Number.class || object instanceof Enum || type.isSynthetic()) {
            return true;
        }
        if (object instanceof Map) {
            ((Map<?, ?>)object).forEach((key, value) -> {
                add(key);
                add(value);
            });
        } else if (object instanceof Collection) {
            ((Collection<?>)object).forEach(this::add);
        } else if (object instanceof AtomicReference) {
            add(((AtomicReference<?>)object).get());
        } else {
            String name = type.getName();
            return name.equals("java.lang.Record") || STEADY.stream().anyMatch(name::startsWith);
        }
        return true;
    }

    private void addArray(Object array) {
        if (array instanceof Object[]) {
            Arrays.asList((Object[])array).forEach(this::add);
        } else {
            mix(Arrays.deepHashCode(new Object[] {array}));
        }
    }
}
