package darn_runtime.compiling;

import darn_runtime.classes.ClassStore;
import darn_runtime.classes.SourceText;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A constant's value and a method's types are built into the classes that use them, tests included. */
final class Dependents {
    private static final int MOST = 20;

    private final ClassStore store;
    private final Map<String, List<SourceText>> found = new HashMap<>();
    private List<String> files;

    Dependents(ClassStore store) {
        this.store = store;
    }

    /** The files that seem to use a member. If they are many, they are left to the user's own build. */
    List<SourceText> of(SourceText source, String member) throws IOException {
        if (member.isEmpty()) {
            return List.of();
        }
        files = files == null ? javaFiles() : files;
        return found.computeIfAbsent(source.file + " " + member, key -> search(source, member));
    }

    private List<SourceText> search(SourceText source, String member) {
        String owner = source.className().substring(source.className().lastIndexOf('.') + 1);
        Pattern word = Pattern.compile("\\b" + Pattern.quote(member) + "\\b");
        List<SourceText> users = new ArrayList<>();
        for (String file : files) {
            SourceText other = store.sources.text(file);
            if (other.text.contains(owner) && word.matcher(other.text).find() &&
                store.find(other.className()) != null) {
                users.add(other);
            }
        }
        return users.size() > MOST ? List.of() : users;
    }

    private List<String> javaFiles() throws IOException {
        List<String> names = new ArrayList<>();
        Path root = store.sources.root;
        Files.walkFileTree(root, new SimpleFileVisitor<Path>() {
            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
                if (attributes.isRegularFile() && path.toString().endsWith(".java")) {
                    names.add(root.relativize(path).toString());
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException cause) {
                return FileVisitResult.CONTINUE;
            }
        });
        return names;
    }
}
