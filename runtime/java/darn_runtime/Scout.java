package darn_runtime;

import darn_runtime.frameworks.Launch;
import darn_runtime.wire.Json;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.jar.JarFile;

/**
 * An agent for every JVM that the user's command starts. One that runs tests leaves a record of how it was launched.
 * Where the command line says all, the JVM ends there; under a build tool, the tests run and their classes are noted.
 */
public final class Scout implements ClassFileTransformer {
    private static final long WATCH_MS = 200;

    private final Path record;
    private final long quietMs;
    private final List<String> command = commandWords();
    private final Queue<Map.Entry<String, URL>> loaded = new ConcurrentLinkedQueue<>();
    private final Set<String> origins = new LinkedHashSet<>();
    private final Set<String> classes = new LinkedHashSet<>();
    private Map<Object, Object> properties;
    private boolean usesPlatform;

    private Scout(Path folder, long quietMs) {
        this.record = folder.resolve("launch-" + System.nanoTime() + ".json");
        this.quietMs = quietMs;
    }

    /** The argument has three parts, between commas: whether the command is java itself, a time, and a folder. */
    public static void premain(String argument, Instrumentation instrumentation) throws IOException {
        String[] parts = argument.split(",", 3);
        Scout scout = new Scout(Path.of(parts[2]), Long.parseLong(parts[1]));
        String main = scout.mainClass();
        if (parts[0].equals("direct") || main.equals(Launch.JUNIT_CORE) || main.equals(Launch.CONSOLE)) {
            scout.properties = Map.of();
            scout.write(Json.object("main", main, "arguments", scout.command.subList(1, scout.command.size())));
            Runtime.getRuntime().halt(0);
        }
        instrumentation.addTransformer(scout);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> scout.report(false)));
        Thread watcher = new Thread(scout::watch, "darn");
        watcher.setDaemon(true);
        watcher.start();
    }

    /** It runs while a class is being loaded, so it does as little as it can. */
    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        URL origin = domain == null || domain.getCodeSource() == null ? null : domain.getCodeSource().getLocation();
        if (name != null && origin != null && origin.getProtocol().equals("file")) {
            loaded.add(Map.entry(name, origin));
        }
        return null;
    }

    /** The property joins the words with blanks, so they are taken from the kernel where it has them. */
    private static List<String> commandWords() {
        List<String> joined = Arrays.asList(System.getProperty("sun.java.command", "").split(" "));
        List<String> words = Arrays.asList(ProcessHandle.current().info().arguments().orElse(new String[0]));
        int launchers = joined.get(0).startsWith("jdk.compiler/") ? 1 : 0; // as in `java Main.java`
        joined = joined.subList(launchers, joined.size());
        for (int i = 0; i < words.size(); i++) {
            if (String.join(" ", words.subList(i, words.size())).equals(String.join(" ", joined))) {
                return words.subList(i, words.size());
            }
        }
        return joined;
    }

    private String mainClass() throws IOException {
        String first = command.get(0);
        if (!first.endsWith(".jar") || !new File(first).isFile()) {
            return first;
        }
        try (JarFile jar = new JarFile(first)) {
            return jar.getManifest() == null
                ? first
                : String.valueOf(jar.getManifest().getMainAttributes().getValue("Main-Class"));
        }
    }

    /** A test that never ends would hold the command up, so the JVM is ended once it has long been quiet. */
    private void watch() {
        try {
            for (long quiet = 0; quiet < quietMs; quiet += WATCH_MS) {
                Thread.sleep(WATCH_MS);
                boolean hasNews = !loaded.isEmpty();
                quiet = !takeNews() || hasNews ? 0 : quiet;
            }
            report(true);
            Runtime.getRuntime().halt(1);
        } catch (InterruptedException end) {
            Thread.currentThread().interrupt();
        }
    }

    /** Whether this JVM runs tests. */
    private synchronized boolean takeNews() {
        for (Map.Entry<String, URL> each = loaded.poll(); each != null; each = loaded.poll()) {
            String name = each.getKey().replace('/', '.');
            boolean isJunit = name.startsWith("org.junit.") || name.startsWith("junit.framework.");
            boolean isInFolder = each.getValue().getPath().endsWith("/");
            if (isJunit || isInFolder) {
                origins.add(pathOf(each.getValue()));
            }
            if (isInFolder) {
                classes.add(name);
            }
            usesPlatform = usesPlatform || name.startsWith("org.junit.platform.launcher.");
            if (isJunit && properties == null) {
                properties = new TreeMap<>(System.getProperties());
            }
        }
        return properties != null;
    }

    private static String pathOf(URL origin) {
        try {
            return Path.of(origin.toURI()).toString();
        } catch (URISyntaxException unescaped) {
            return origin.getPath();
        }
    }

    private synchronized void report(boolean wasCut) {
        if (takeNews() && !classes.isEmpty()) {
            write(Json.object("classes", classes, "uses_platform", usesPlatform, "was_cut", wasCut));
        }
    }

    private Set<String> classPath() {
        String own = System.getProperty("surefire.test.class.path", System.getProperty("java.class.path"));
        Set<String> entries = new LinkedHashSet<>();
        for (String entry : own.split(File.pathSeparator, -1)) {
            entries.add(Path.of(entry).toAbsolutePath().normalize().toString());
        }
        for (String entry : System.getProperty("jdk.module.path", "").split(File.pathSeparator)) {
            if (!entry.isEmpty()) {
                entries.add(Path.of(entry).toAbsolutePath().normalize().toString());
            }
        }
        entries.addAll(origins);
        return entries;
    }

    private void write(Map<String, Object> fields) {
        List<String> variables = new ArrayList<>();
        System.getenv().forEach((name, value) -> variables.add(name + "=" + value));
        fields.putAll(Json.object("java", System.getProperty("java.home") + "/bin/java", "folder",
                                  System.getProperty("user.dir"), "class_path", classPath(), "variables", variables,
                                  "options", ManagementFactory.getRuntimeMXBean().getInputArguments()));
        Map<Object, Object> texts = new TreeMap<>(properties);
        texts.values().removeIf(value -> !(value instanceof String));
        fields.put("properties", texts);
        try {
            Path draft = Files.write(Path.of(record + ".new"), Json.write(fields).getBytes(StandardCharsets.UTF_8));
            Files.move(draft, record, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
