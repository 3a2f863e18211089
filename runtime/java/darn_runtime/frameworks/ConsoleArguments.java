package darn_runtime.frameworks;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The command line of JUnit's console launcher, as far as it says which tests run. */
public final class ConsoleArguments {
    private static final String SCAN = "scan-class-path";
    /** Each option's name, and then its other spellings. */
    private static final List<String> OPTIONS =
        List.of("select-class c", "select-method m", "select-package p", "class-path cp classpath",
                SCAN + " scan-classpath", "include-classname n", "exclude-classname N", "include-package",
                "exclude-package", "include-tag t", "exclude-tag T", "include-engine e", "exclude-engine E", "config",
                "details", "details-theme", "reports-dir", "color-palette");
    private static final Set<String> IGNORED =
        Set.of("execute", "--disable-banner", "--disable-ansi-colors", "--fail-if-no-tests", "--single-color");

    private final Map<String, List<String>> values = new HashMap<>();
    private String unknown;

    ConsoleArguments(List<String> words) {
        String pending = null;
        for (String word : words) {
            String[] parts = word.replaceFirst("^--?", "").split("=", 2);
            if (IGNORED.contains(word)) {
                pending = null;
            } else if (!word.startsWith("-") && pending != null) {
                values.get(pending).add(word);
            } else {
                pending = nameOf(parts[0]);
                unknown = pending == null ? word : unknown;
                values.computeIfAbsent(pending, name -> new ArrayList<>())
                    .addAll(List.of(parts).subList(1, parts.length));
            }
        }
    }

    public List<String> get(String option) {
        return values.getOrDefault(option, List.of());
    }

    public boolean scans() {
        return values.containsKey(SCAN);
    }

    /** None if the whole class path is meant. */
    public List<Path> scanned() {
        return paths(SCAN);
    }

    public List<Path> classPath() {
        return paths("class-path");
    }

    /** A word that it does not know, or null. */
    String unknown() {
        return unknown;
    }

    private List<Path> paths(String option) {
        List<Path> paths = new ArrayList<>();
        for (String value : get(option)) {
            for (String entry : value.split(File.pathSeparator)) {
                paths.add(Path.of(entry).toAbsolutePath().normalize());
            }
        }
        return paths;
    }

    private static String nameOf(String spelling) {
        for (String option : OPTIONS) {
            List<String> spellings = List.of(option.split(" "));
            if (spellings.contains(spelling)) {
                return spellings.get(0);
            }
        }
        return null;
    }
}
