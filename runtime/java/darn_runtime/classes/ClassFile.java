package darn_runtime.classes;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A class file, as chapter 4 of the JVM's specification has it, read only as far as is needed to rewrite its code. It
 * takes any version, which a library for bytecode would not.
 */
public final class ClassFile {
    static final int UTF8 = 1;
    static final int INTEGER = 3;
    static final int FLOAT = 4;
    static final int LONG = 5;
    static final int DOUBLE = 6;
    static final int CLASS = 7;
    static final int STRING = 8;
    private static final int METHOD = 10;
    private static final int NAME_AND_TYPE = 12;
    /** What follows each tag, in bytes. */
    private static final int[] ENTRY_SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int POOL_START = 10;
    private static final int MOST_ENTRIES = 0xFFFF;
    private static final int STATIC = 0x08;
    private static final int FINAL = 0x10;
    private static final int BRIDGE = 0x40;
    private static final int MAJOR_OF_RELEASE_ZERO = 44;

    private final ByteBuffer bytes;
    private final int[] entries;
    private final String[] texts;
    private final int poolEnd;
    private final int methodsStart;
    private final int methodsEnd;
    private final Bytes added = new Bytes();
    private final Map<String, Integer> addedMethods = new HashMap<>();
    private int entryCount;
    private boolean hasStaticState;

    public ClassFile(byte[] content) {
        bytes = ByteBuffer.wrap(content);
        entryCount = u2(POOL_START - 2);
        entries = new int[entryCount];
        texts = new String[entryCount];
        int at = POOL_START;
        for (int i = 1; i < entryCount; i++) {
            entries[i] = at;
            int tag = content[at];
            at += 1 + ENTRY_SIZES[tag] + (tag == UTF8 ? u2(at + 1) : 0);
            i += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        poolEnd = at;
        int interfaces = poolEnd + 6;
        methodsStart = skipMembers(interfaces + 2 + 2 * u2(interfaces), true);
        methodsEnd = skipMembers(methodsStart, false);
    }

    /** The Java release that it was compiled for. */
    public int release() {
        return u2(6) - MAJOR_OF_RELEASE_ZERO;
    }

    public boolean usesPreview() {
        return u2(4) == 0xFFFF;
    }

    /** Whether it has an initialiser, or a static field that can change. */
    public boolean hasStaticState() {
        return hasStaticState;
    }

    /** The name of its source without any folder, or null. */
    public String sourceName() {
        for (int i = 0, at = methodsEnd + 2; i < u2(methodsEnd); i++, at = attributeEnd(at)) {
            if (text(u2(at)).equals("SourceFile")) {
                return text(u2(at + 6));
            }
        }
        return null;
    }

    /** Whether any name or text in it begins so. */
    public boolean mentions(String prefix) {
        for (int i = 1; i < entries.length; i++) {
            if (tag(i) == UTF8 && text(i).startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    int tag(int entry) {
        return entries[entry] == 0 ? 0 : bytes.get(entries[entry]);
    }

    String text(int entry) {
        if (texts[entry] == null) {
            int start = entries[entry] + 1;
            try {
                texts[entry] =
                    new DataInputStream(new ByteArrayInputStream(bytes.array(), start, 2 + u2(start))).readUTF();
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        }
        return texts[entry];
    }

    /** These three take the entry of a reference to a method. */
    String owner(int entry) {
        return text(u2(entries[u2(entries[entry] + 1)] + 1));
    }

    String name(int entry) {
        return text(u2(entries[u2(entries[entry] + 3)] + 1));
    }

    String descriptor(int entry) {
        return text(u2(entries[u2(entries[entry] + 3)] + 3));
    }

    /** The entry that refers to a method, which is added if need be. */
    int method(String owner, String name, String descriptor) {
        return addedMethods.computeIfAbsent(owner + name + descriptor, key -> {
            int first = entryCount;
            added.u1(UTF8).ascii(owner).u1(UTF8).ascii(name).u1(UTF8).ascii(descriptor);
            added.u1(CLASS).u2(first).u1(NAME_AND_TYPE).u2(first + 1).u2(first + 2);
            added.u1(METHOD).u2(first + 3).u2(first + 4);
            entryCount += 6;
            return entryCount - 1;
        });
    }

    /** The class with the body of each `Code` attribute replaced. A bridge has none of the source's code. */
    byte[] rewritten(UnaryOperator<byte[]> rewrite) {
        Bytes methods = new Bytes().u2(u2(methodsStart));
        int at = methodsStart + 2;
        for (int i = 0; i < u2(methodsStart); i++) {
            boolean isBridge = (u2(at) & BRIDGE) != 0;
            int attributes = u2(at + 6);
            methods.add(bytes.array(), at, at + 8);
            at += 8;
            for (int j = 0; j < attributes; j++, at = attributeEnd(at)) {
                byte[] body = new Bytes().add(bytes.array(), at + 6, attributeEnd(at)).toArray();
                body = text(u2(at)).equals("Code") && !isBridge ? rewrite.apply(body) : body;
                methods.u2(u2(at)).u4(body.length).add(body);
            }
        }
        if (entryCount > MOST_ENTRIES) {
            return bytes.array();
        }
        Bytes out = new Bytes().add(bytes.array(), 0, POOL_START - 2).u2(entryCount);
        out.add(bytes.array(), POOL_START, poolEnd).add(added.toArray()).add(bytes.array(), poolEnd, methodsStart);
        return out.add(methods.toArray()).add(bytes.array(), methodsEnd, bytes.capacity()).toArray();
    }

    private int u2(int at) {
        return bytes.getChar(at);
    }

    private int attributeEnd(int at) {
        return at + 6 + bytes.getInt(at + 2);
    }

    private int skipMembers(int start, boolean areFields) {
        int at = start + 2;
        for (int i = 0; i < u2(start); i++) {
            hasStaticState |= areFields ? (u2(at) & (STATIC | FINAL)) == STATIC : text(u2(at + 2)).equals("<clinit>");
            int attributes = u2(at + 6);
            at += 8;
            for (int j = 0; j < attributes; j++) {
                at = attributeEnd(at);
            }
        }
        return at;
    }
}
