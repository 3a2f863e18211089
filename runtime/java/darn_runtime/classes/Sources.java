package darn_runtime.classes;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The files that may be patched, and which of them a class came from. */
public final class Sources {
    public final Path root;

    private final Map<String, List<String>> byName = new HashMap<>();
    private final Map<String, SourceText> texts = new HashMap<>();

    public Sources(Path root, List<String> files) {
        this.root = root;
        for (String file : files) {
            byName.computeIfAbsent(file.substring(file.lastIndexOf('/') + 1), name -> new ArrayList<>()).add(file);
        }
    }

    /** It takes any file of the project. */
    public synchronized SourceText text(String file) {
        return texts.computeIfAbsent(file, name -> new SourceText(root, name));
    }

    /** Null if it is none of them. Of two modules' files of one name, the nearer to the class's folder is meant. */
    SourceText of(String className, String sourceName, Path origin) {
        int dot = className.lastIndexOf('.');
        String packageName = className.substring(0, Math.max(dot, 0));
        String name = sourceName != null ? sourceName : className.substring(dot + 1).split("\\$")[0] + ".java";
        SourceText nearest = null;
        for (String file : byName.getOrDefault(name, List.of())) {
            boolean isNearer = nearest == null || shared(file, origin) > shared(nearest.file, origin);
            if (isNearer && text(file).packageName().equals(packageName)) {
                nearest = text(file);
            }
        }
        return nearest;
    }

    private int shared(String file, Path origin) {
        return Arrays.mismatch(root.resolve(file).toString().toCharArray(), origin.toString().toCharArray());
    }
}
