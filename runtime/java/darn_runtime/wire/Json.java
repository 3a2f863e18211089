package darn_runtime.wire;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON that the engine writes and reads. The JDK has no parser, and a library could clash with the project's. */
public final class Json {
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    public static Object parse(String text) {
        return new Json(text).value();
    }

    public static String write(Object value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    /** An object, from its names and values in turn. */
    public static Map<String, Object> object(Object... pairs) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            fields.put((String)pairs[i], pairs[i + 1]);
        }
        return fields;
    }

    private static void write(Object value, StringBuilder out) {
        if (value instanceof Map) {
            String separator = "";
            out.append('{');
            for (Map.Entry<?, ?> field : ((Map<?, ?>)value).entrySet()) {
                writeString(field.getKey().toString(), out.append(separator));
                write(field.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else if (value instanceof Collection) {
            String separator = "";
            out.append('[');
            for (Object item : (Collection<?>)value) {
                write(item, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof CharSequence) {
            writeString(value.toString(), out);
        } else {
            out.append(value);
        }
    }

    private static void writeString(String value, StringBuilder out) {
        out.append('"');
        for (char each : value.toCharArray()) {
            if (each < ' ') {
                out.append(each < 0x10 ? "\\u000" : "\\u00").append(Integer.toHexString(each));
            } else {
                out.append(each == '"' || each == '\\' ? "\\" : "").append(each);
            }
        }
        out.append('"');
    }

    private boolean take(String word) {
        while (Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        boolean isThere = text.startsWith(word, at);
        at += isThere ? word.length() : 0;
        return isThere;
    }

    private Object value() {
        if (take("\"")) {
            return restOfString();
        }
        if (take("[")) {
            return restOfList();
        }
        if (take("{")) {
            return restOfObject();
        }
        if (take("true")) {
            return true;
        }
        if (take("false")) {
            return false;
        }
        return take("null") ? null : number();
    }

    private List<Object> restOfList() {
        List<Object> items = new ArrayList<>();
        while (!take("]")) {
            items.add(value());
            take(",");
        }
        return items;
    }

    private Map<String, Object> restOfObject() {
        Map<String, Object> fields = new LinkedHashMap<>();
        while (!take("}")) {
            String name = (String)value();
            take(":");
            fields.put(name, value());
            take(",");
        }
        return fields;
    }

    private String restOfString() {
        StringBuilder value = new StringBuilder();
        for (char each = text.charAt(at++); each != '"'; each = text.charAt(at++)) {
            if (each != '\\') {
                value.append(each);
            } else if (text.charAt(at) == 'u') {
                value.append((char)Integer.parseInt(text.substring(at + 1, at + 5), 16));
                at += 5;
            } else {
                value.append(ESCAPED.charAt(ESCAPES.indexOf(text.charAt(at++))));
            }
        }
        return value.toString();
    }

    private Number number() {
        int start = at;
        while (at < text.length() && "+-.0123456789eE".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        String digits = text.substring(start, at);
        if (digits.contains(".") || digits.contains("e") || digits.contains("E")) {
            return Double.valueOf(digits);
        }
        return Long.valueOf(digits);
    }
}
