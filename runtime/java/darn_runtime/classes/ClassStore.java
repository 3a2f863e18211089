package darn_runtime.classes;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The classes that the user's build made: all in the class path's folders, and the sources' own in the project's jars.
 */
public final class ClassStore {
    public final List<Path> classPath;
    public final Sources sources;
    public final Places places = new Places();

    private final List<Path> folders = new ArrayList<>();
    private final Map<Path, ZipFile> jars = new LinkedHashMap<>();
    private final Map<String, Optional<ProjectClass>> found = new HashMap<>();

    public ClassStore(List<Path> classPath, Sources sources) throws IOException {
        this.classPath = classPath;
        this.sources = sources;
        for (Path entry : classPath) {
            if (Files.isDirectory(entry)) {
                folders.add(entry);
            } else if (entry.startsWith(sources.root) && entry.toString().endsWith(".jar") && Files.exists(entry)) {
                jars.put(entry, new ZipFile(entry.toFile()));
            }
        }
    }

    /** Null for a class of a library or of the JDK. */
    public synchronized ProjectClass find(String name) {
        return found.computeIfAbsent(name, key -> Optional.ofNullable(read(key))).orElse(null);
    }

    public boolean isInLibrary(String name) throws IOException {
        try (LibraryLoader libraries = new LibraryLoader(this, Map.of())) {
            return libraries.getResource(name.replace('.', '/') + ".class") != null;
        }
    }

    /** For classes that were compiled here. Each takes the folder of the one that it replaces. */
    public Map<String, ProjectClass> adopt(Map<String, byte[]> compiled) {
        Map<String, ProjectClass> classes = new HashMap<>();
        compiled.forEach((name, bytes) -> {
            ProjectClass old = find(name.split("\\$")[0]);
            classes.put(name, new ProjectClass(name, bytes, old == null ? sources.root : old.origin, sources));
        });
        return classes;
    }

    /** For a program that no build compiles, as in `java Main.java`. */
    public synchronized void add(Map<String, byte[]> compiled) {
        adopt(compiled).forEach((name, each) -> found.put(name, Optional.of(each)));
    }

    /** One of the classes that were made of a source; null if this class path has none. */
    public synchronized ProjectClass madeOf(SourceText source) {
        find(source.className());
        for (Optional<ProjectClass> each : found.values()) {
            if (each.isPresent() && each.get().source == source) {
                return each.get();
            }
        }
        return null;
    }

    private ProjectClass read(String name) {
        String file = name.replace('.', '/') + ".class";
        try {
            for (Path folder : folders) {
                if (Files.isRegularFile(folder.resolve(file))) {
                    return new ProjectClass(name, Files.readAllBytes(folder.resolve(file)), folder, sources);
                }
            }
            for (Map.Entry<Path, ZipFile> jar : jars.entrySet()) {
                ZipEntry entry = jar.getValue().getEntry(file);
                if (entry != null) {
                    try (InputStream in = jar.getValue().getInputStream(entry)) {
                        ProjectClass packed = new ProjectClass(name, in.readAllBytes(), jar.getKey(), sources);
                        return packed.source == null ? null : packed;
                    }
                }
            }
            return null;
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
