package darn_runtime.classes;

import java.nio.ByteBuffer;

/** The verifier's `StackMapTable`, for code whose instructions have moved. Each frame gets its long form. */
final class Frames {
    private static final int ONE_ITEM = 64;
    private static final int ONE_ITEM_LONG = 247;
    private static final int SAME_LONG = 251;
    private static final int FULL = 255;
    private static final int OBJECT = 7;
    private static final int UNINITIALISED = 8;

    private final ByteBuffer in;
    private final int[] entrances;
    private final int[] positions;
    private final Bytes out = new Bytes();

    /** See {@link Code} for the two tables. */
    Frames(ByteBuffer in, int[] entrances, int[] positions) {
        this.in = in;
        this.entrances = entrances;
        this.positions = positions;
    }

    byte[] moved() {
        int count = copyCount();
        int offset = -1;
        int newOffset = -1;
        for (int i = 0; i < count; i++) {
            int kind = in.get() & 0xFF;
            offset += 1 + (kind < ONE_ITEM_LONG ? kind % ONE_ITEM : in.getChar());
            if (kind < ONE_ITEM_LONG) {
                kind = kind < ONE_ITEM ? SAME_LONG : ONE_ITEM_LONG;
            }
            out.u1(kind).u2(entrances[offset] - newOffset - 1);
            newOffset = entrances[offset];
            if (kind == FULL) {
                copyTypes(copyCount());
                copyTypes(copyCount());
            } else {
                copyTypes(kind == ONE_ITEM_LONG ? 1 : kind - SAME_LONG);
            }
        }
        return out.toArray();
    }

    private int copyCount() {
        int count = in.getChar();
        out.u2(count);
        return count;
    }

    private void copyTypes(int count) {
        for (int i = 0; i < count; i++) {
            int tag = in.get();
            out.u1(tag);
            if (tag == OBJECT) {
                out.u2(in.getChar());
            } else if (tag == UNINITIALISED) {
                out.u2(positions[in.getChar()]);
            }
        }
    }
}
