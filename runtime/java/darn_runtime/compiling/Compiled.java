package darn_runtime.compiling;

import darn_runtime.wire.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/** What one run of the compiler gave. */
public final class Compiled {
    public final Map<String, byte[]> classes = new HashMap<>();

    final List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();
    boolean hasCrashed;
    boolean isUnparsed;

    public boolean hasFailed() {
        return hasCrashed || !errors.isEmpty();
    }

    /** The first error, as the engine takes it. */
    public Map<String, Object> firstError() {
        if (errors.isEmpty()) {
            return Json.object("message", "the compiler crashed");
        }
        Diagnostic<? extends JavaFileObject> first = errors.get(0);
        String file = first.getSource() instanceof Unit ? ((Unit)first.getSource()).file : "";
        return Json.object("file", file, "line", first.getLineNumber(), "message",
                           first.getMessage(Locale.ROOT).lines().findFirst().orElse(""));
    }
}
