package darn_runtime.classes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of the project. The engine counts its bytes, and the compiler its characters. */
public final class SourceText {
    private static final Pattern PACKAGE = Pattern.compile("^\\s*package\\s+([^\\s;]+)\\s*;", Pattern.MULTILINE);

    public final String file;
    public final String text;

    private final Charset charset;
    /** Where each character begins, in bytes; null if each takes one. */
    private final int[] offsets;
    private String[] lines;

    public SourceText(Path root, String file) {
        this.file = file;
        byte[] bytes;
        try {
            bytes = Files.readAllBytes(root.resolve(file));
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
        charset = isUtf8(bytes) ? StandardCharsets.UTF_8 : StandardCharsets.ISO_8859_1;
        text = new String(bytes, charset);
        offsets = text.length() == bytes.length ? null : utf8Offsets(text);
    }

    public String packageName() {
        Matcher declaration = PACKAGE.matcher(text);
        return declaration.find() ? declaration.group(1) : "";
    }

    /** The binary name of the class that it is named after. */
    public String className() {
        String stem = file.substring(file.lastIndexOf('/') + 1).replace(".java", "");
        return packageName().isEmpty() ? stem : packageName() + "." + stem;
    }

    /** The compiler gives closing braces code of their own. */
    boolean hasStatementAt(int line) {
        if (lines == null) {
            lines = text.split("\n", -1);
        }
        return line <= lines.length && !lines[line - 1].trim().equals("}");
    }

    public String decode(byte[] bytes) {
        return new String(bytes, charset);
    }

    public int byteOffset(int character) {
        return offsets == null ? character : offsets[character];
    }

    public int characterOffset(int byteOffset) {
        if (offsets == null) {
            return byteOffset;
        }
        int found = Arrays.binarySearch(offsets, byteOffset);
        return found >= 0 ? found : -found - 1;
    }

    private static boolean isUtf8(byte[] bytes) {
        try {
            StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
            return true;
        } catch (CharacterCodingException other) {
            return false;
        }
    }

    private static int[] utf8Offsets(String text) {
        int[] offsets = new int[text.length() + 1];
        for (int i = 0; i < text.length(); i++) {
            char each = text.charAt(i);
            offsets[i + 1] = offsets[i] + (each < 0x80 ? 1 : each < 0x800 || Character.isSurrogate(each) ? 2 : 3);
        }
        return offsets;
    }
}
