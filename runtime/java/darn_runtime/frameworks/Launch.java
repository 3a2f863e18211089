package darn_runtime.frameworks;

import darn_runtime.wire.Json;
import darn_runtime.wire.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** How the user's command ran the tests in one JVM, from the record that {@link darn_runtime.Scout} left. */
public final class Launch {
    public static final String JUNIT_CORE = "org.junit.runner.JUnitCore";
    public static final String CONSOLE = "org.junit.platform.console.ConsoleLauncher";

    private static final String ADAPTERS = "darn_runtime.adapters.";
    private static final List<String> OWN_PROPERTIES = List.of("java.", "sun.", "jdk.", "surefire.", "org.gradle.");

    /** Empty under a build tool. */
    public String main;
    public final List<String> arguments;
    public final List<Path> classPath = new ArrayList<>();
    /** Null unless JUnit's console launcher ran. */
    public final ConsoleArguments console;

    private final Value record;
    /** The tests in the build tool's reports, by their classes. */
    private final Map<String, List<String>> reported = new HashMap<>();

    public Launch(Value record, List<String> reports) {
        this.record = record;
        main = record.get("main").text();
        arguments = record.get("arguments").texts();
        console = main.equals(CONSOLE) ? new ConsoleArguments(arguments) : null;
        record.get("class_path").texts().forEach(entry -> classPath.add(Path.of(entry)));
        classPath.addAll(console == null ? List.of() : console.classPath());
        for (String name : record.get("was_cut").isTrue() ? List.<String>of() : reports) {
            reported.computeIfAbsent(classOf(name), key -> new ArrayList<>()).add(name);
        }
    }

    /** The class that runs its tests; null for a plain program. */
    public String adapter() {
        if (console != null || record.get("uses_platform").isTrue()) {
            return ADAPTERS + "Platform";
        }
        return main.equals(JUNIT_CORE) || main.isEmpty() ? ADAPTERS + "Junit4" : null;
    }

    /** Why it cannot be done again here, or null. */
    public String obstacle() {
        if (main.equals(JUNIT_CORE) && arguments.stream().anyMatch(word -> word.startsWith("--"))) {
            return "darn does not read JUnitCore's options";
        }
        return console == null || console.unknown() == null ? null
                                                            : "darn does not read the option " + console.unknown();
    }

    /** A build tool sets these after its JVM has started. */
    public void setProperties() {
        record.get("properties").fields().forEach((name, value) -> {
            if (OWN_PROPERTIES.stream().noneMatch(name::startsWith)) {
                System.setProperty(name, value.text());
            }
        });
    }

    /** Whether each of {@link #classes} must hold tests. */
    public boolean namesClasses() {
        return main.equals(JUNIT_CORE);
    }

    /** A build tool loads more classes than it runs, and its reports tell which it did. */
    public List<String> classes() {
        if (namesClasses()) {
            return arguments;
        }
        List<String> loaded = record.get("classes").texts();
        List<String> ran =
            loaded.stream().filter(name -> reported.containsKey(outermost(name))).collect(Collectors.toList());
        return ran.isEmpty() ? loaded : ran;
    }

    /** The same list, unless the build tool ran only some of a class's tests. */
    public List<String> thoseThatRan(List<String> names) {
        Map<String, List<String>> found = names.stream().collect(Collectors.groupingBy(Launch::classOf));
        List<String> left = new ArrayList<>(names);
        found.forEach((owner, tests) -> {
            List<String> methods =
                reported.getOrDefault(owner, List.of()).stream().map(Launch::methodOf).collect(Collectors.toList());
            List<String> own = tests.stream().map(Launch::methodOf).collect(Collectors.toList());
            if (!methods.isEmpty() && own.containsAll(methods)) {
                tests.stream().filter(name -> !methods.contains(methodOf(name))).forEach(left::remove);
            }
        });
        return left.size() == names.size() ? names : left;
    }

    /** The reply to a survey that found no tests because of `trouble`. */
    public Map<String, Object> explain(Throwable trouble) {
        Throwable cause = trouble;
        while (cause != null && !(cause instanceof ClassNotFoundException)) {
            cause = cause.getCause();
        }
        if (cause == null || main.isEmpty()) {
            return Json.object("unfit", "the tests cannot be listed: " + trouble);
        }
        String missing = classPath.stream()
                             .filter(entry -> !Files.exists(entry))
                             .map(Path::toString)
                             .collect(Collectors.joining(", "));
        String remedy = missing.isEmpty() ? "check the class path (-cp), and that --build compiles into it"
                                          : "the class path names what does not exist: " + missing;
        return Json.object("trouble", "no test was run: the class " + cause.getMessage() + " is not on the class path",
                           "remedy", remedy);
    }

    /** Without any parameters or index. */
    private static String methodOf(String test) {
        return test.split("[(\\[{ ]", 2)[0];
    }

    private static String classOf(String test) {
        String method = methodOf(test);
        return outermost(method.substring(0, Math.max(method.lastIndexOf('.'), 0)));
    }

    private static String outermost(String className) {
        return className.split("\\$", 2)[0];
    }
}
