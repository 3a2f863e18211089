package darn_runtime.running;

import darn_runtime.classes.ProjectLoader;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A value as a text that is the same from run to run: no address, and no order that rests on one. */
final class Shown {
    private static final int MOST_DEPTH = 5;
    private static final int MOST_PARTS = 300;

    private int partsLeft = MOST_PARTS;

    private Shown() {
    }

    static String of(Object value) {
        return new Shown().show(value, MOST_DEPTH);
    }

    private String show(Object value, int depth) {
        if (value instanceof CharSequence) {
            return "\"" + value + "\"";
        }
        if (value == null || value instanceof Enum) {
            return String.valueOf(value);
        }
        if (depth == 0 || --partsLeft < 0) {
            return "...";
        }
        if (value instanceof Map.Entry) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>)value;
            return show(entry.getKey(), depth) + "=" + show(entry.getValue(), depth);
        }
        if (value instanceof Map || value instanceof Collection || value.getClass().isArray()) {
            return showItems(value instanceof Map ? ((Map<?, ?>)value).entrySet() : value, depth - 1);
        }
        if (value.getClass().getClassLoader() instanceof ProjectLoader && !value.getClass().isSynthetic()) {
            return showFields(value, depth - 1);
        }
        return String.valueOf(value).replaceAll("@\\p{XDigit}+|\\$\\$Lambda\\S*", "");
    }

    private String showItems(Object holder, int depth) {
        Object array = holder instanceof Collection ? ((Collection<?>)holder).toArray() : holder;
        List<String> items = new ArrayList<>();
        for (int i = 0; i < Array.getLength(array) && i < MOST_PARTS; i++) {
            items.add(show(Array.get(array, i), depth));
        }
        if (holder instanceof Set) {
            Collections.sort(items);
        }
        return items.toString();
    }

    private String showFields(Object value, int depth) {
        List<String> parts = new ArrayList<>();
        for (Class<?> type = value.getClass(); type.getClassLoader() instanceof ProjectLoader;
             type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    parts.add(field.getName() + "=" + show(read(field, value), depth));
                }
            }
        }
        return value.getClass().getSimpleName() + "(" + String.join(", ", parts) + ")";
    }

    private static Object read(Field field, Object owner) {
        try {
            field.setAccessible(true);
            return field.get(owner);
        } catch (IllegalAccessException cause) {
            throw new IllegalStateException(cause);
        }
    }
}
