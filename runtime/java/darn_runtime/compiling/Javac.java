package darn_runtime.compiling;

import com.sun.source.util.JavacTask;
import darn_runtime.classes.ClassFile;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** The JDK's compiler, from memory to memory, against the classes that the user's build made. */
public final class Javac {
    private static final int OLDEST_RELEASE = 8;
    /** One run has to name every error, and a joining of texts that needs no linking is quicker to load. */
    private static final List<String> OPTIONS =
        List.of("-implicit:none", "-nowarn", "-Xlint:none", "-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW",
                "-XDstringConcat=inline");

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, null);
    private final boolean hasLombok;

    public Javac(List<Path> classPath) throws IOException {
        List<File> entries = new ArrayList<>(List.of(new File(System.getProperty("java.class.path"))));
        classPath.stream().filter(Files::exists).forEach(entry -> entries.add(entry.toFile()));
        files.setLocation(StandardLocation.CLASS_PATH, entries);
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        hasLombok = entries.stream().anyMatch(entry -> entry.getName().startsWith("lombok"));
    }

    public static boolean isInstalled() {
        return ToolProvider.getSystemJavaCompiler() != null;
    }

    /** `like` is a class that the user's build made of them, or null. */
    public Compiled compile(List<Unit> units, ClassFile like) {
        Compiled result = new Compiled();
        try {
            JavacTask task = task(units, like, result);
            task.parse();
            result.isUnparsed = result.hasFailed();
            if (!result.isUnparsed) {
                task.generate();
            }
        } catch (IOException | RuntimeException | StackOverflowError crash) {
            result.hasCrashed = true;
        }
        return result;
    }

    /** Its errors and its classes go to `result`. */
    public JavacTask task(List<Unit> units, ClassFile like, Compiled result) {
        DiagnosticListener<JavaFileObject> listener = said -> {
            if (said.getKind() == Diagnostic.Kind.ERROR) {
                result.errors.add(said);
            }
        };
        return (JavacTask)compiler.getTask(Writer.nullWriter(), intoMemory(result), listener, options(like), null,
                                           units);
    }

    /**
     * Other processors write classes of their own, which the build has made already; Lombok changes the class itself.
     */
    private List<String> options(ClassFile like) {
        List<String> options = new ArrayList<>(OPTIONS);
        if (!hasLombok) {
            options.add("-proc:none");
        } else {
            options.addAll(List.of("-processor", "lombok.launch.AnnotationProcessorHider$AnnotationProcessor"));
        }
        if (like != null) {
            String release = String.valueOf(Math.max(like.release(), OLDEST_RELEASE));
            options.addAll(List.of("-source", release, "-target", release));
            options.addAll(like.usesPreview() ? List.of("--enable-preview") : List.of());
            options.add("-parameters");
        }
        return options;
    }

    private JavaFileManager intoMemory(Compiled result) {
        return new ForwardingJavaFileManager<JavaFileManager>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind,
                                                       FileObject sibling) {
                return classFile(name, result);
            }
        };
    }

    private static JavaFileObject classFile(String name, Compiled result) {
        return new SimpleJavaFileObject(URI.create("memory:/class"), JavaFileObject.Kind.CLASS) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        result.classes.put(name, toByteArray());
                    }
                };
            }
        };
    }
}
