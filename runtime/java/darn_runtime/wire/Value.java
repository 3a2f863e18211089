package darn_runtime.wire;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A part of a message. One that is absent reads as empty, zero or false. */
public final class Value {
    private final Object json;

    public Value(Object json) {
        this.json = json;
    }

    /** Bytes travel as a text with a character for each. */
    public static String ofBytes(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    public boolean exists() {
        return json != null;
    }

    public Value get(String name) {
        return new Value(json == null ? null : ((Map<?, ?>)json).get(name));
    }

    public Value get(int position) {
        return new Value(((List<?>)json).get(position));
    }

    public String text() {
        return json == null ? "" : (String)json;
    }

    public byte[] bytes() {
        return text().getBytes(StandardCharsets.ISO_8859_1);
    }

    public long whole() {
        return json == null ? 0 : ((Number)json).longValue();
    }

    public int index() {
        return (int)whole();
    }

    public double number() {
        return json == null ? 0 : ((Number)json).doubleValue();
    }

    public boolean isTrue() {
        return Boolean.TRUE.equals(json);
    }

    public List<Value> items() {
        List<Value> items = new ArrayList<>();
        for (Object item : json == null ? List.of() : (List<?>)json) {
            items.add(new Value(item));
        }
        return items;
    }

    public List<String> texts() {
        List<String> texts = new ArrayList<>();
        for (Value item : items()) {
            texts.add(item.text());
        }
        return texts;
    }

    public Map<String, Value> fields() {
        Map<String, Value> fields = new LinkedHashMap<>();
        for (Map.Entry<?, ?> field : (json == null ? Map.of() : (Map<?, ?>)json).entrySet()) {
            fields.put((String)field.getKey(), new Value(field.getValue()));
        }
        return fields;
    }
}
