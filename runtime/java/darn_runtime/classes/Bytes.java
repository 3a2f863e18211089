package darn_runtime.classes;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A part of a class file that is being written. */
final class Bytes {
    private byte[] content = new byte[16];
    private int size;

    int size() {
        return size;
    }

    Bytes u1(int value) {
        makeRoom(1);
        content[size++] = (byte)value;
        return this;
    }

    Bytes u2(int value) {
        return u1(value >> 8).u1(value);
    }

    Bytes u4(int value) {
        return u2(value >> 16).u2(value);
    }

    Bytes ascii(String text) {
        return u2(text.length()).add(text.getBytes(StandardCharsets.US_ASCII));
    }

    Bytes add(byte[] more) {
        return add(more, 0, more.length);
    }

    Bytes add(byte[] more, int start, int end) {
        makeRoom(end - start);
        System.arraycopy(more, start, content, size, end - start);
        size += end - start;
        return this;
    }

    byte[] toArray() {
        return Arrays.copyOf(content, size);
    }

    private void makeRoom(int extra) {
        if (size + extra > content.length) {
            content = Arrays.copyOf(content, 2 * (size + extra));
        }
    }
}
