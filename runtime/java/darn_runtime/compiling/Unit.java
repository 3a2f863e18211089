package darn_runtime.compiling;

import java.nio.file.Path;
import javax.tools.SimpleJavaFileObject;

/** A text to compile, under the name of its file. */
public final class Unit extends SimpleJavaFileObject {
    final String file;

    private final String text;

    public Unit(String file, String text) {
        super(Path.of("/", file).toUri(), Kind.SOURCE);
        this.file = file;
        this.text = text;
    }

    @Override
    public CharSequence getCharContent(boolean ignoresErrors) {
        return text;
    }
}
