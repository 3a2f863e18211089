package darn_runtime;

import darn_runtime.classes.ProjectClass;
import darn_runtime.classes.SourceText;
import darn_runtime.compiling.Compiled;
import darn_runtime.compiling.Unit;
import darn_runtime.compiling.Workshop;
import darn_runtime.frameworks.Launch;
import darn_runtime.wire.Json;
import darn_runtime.wire.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What a worker compiles before it can run anything. It warms the compiler up, too. */
final class Preparation {
    /** They are compiled against the project's own JUnit. */
    Map<String, byte[]> adapters = Map.of();
    /** The reply to a survey, if the launch cannot be served; or null. */
    Map<String, Object> refusal;

    private final Launch launch;
    private final Workshop workshop;

    Preparation(Launch launch, Workshop workshop, Value start) throws IOException {
        this.launch = launch;
        this.workshop = workshop;
        if (launch.obstacle() != null) {
            refusal = Json.object("unfit", launch.obstacle());
        } else if (launch.adapter() != null) {
            compileAdapter(start.get("cases").isTrue());
        } else if (launch.main.endsWith(".java")) {
            compileProgram();
        }
        if (refusal == null && launch.adapter() == null) {
            checkProgram();
        }
    }

    private void compileAdapter(boolean hasCases) throws IOException {
        String file = launch.adapter().replace('.', '/') + ".java";
        try (InputStream in = Preparation.class.getResourceAsStream("/" + file)) {
            Unit unit = new Unit(file, new String(in.readAllBytes(), StandardCharsets.UTF_8));
            Compiled result = workshop.javac.compile(List.of(unit), null);
            adapters = result.classes;
            String message = String.valueOf(result.firstError().get("message"));
            if (result.hasFailed() && message.contains("does not exist") && !launch.main.isEmpty()) {
                refusal = launch.explain(new ClassNotFoundException(launch.main));
            } else if (result.hasFailed() || hasCases) {
                refusal = Json.object("unfit", hasCases ? "" : "darn cannot work with this JUnit: " + message);
            }
        }
    }

    /** As `java Main.java` does. Its first class is the one that runs. */
    private void compileProgram() {
        Path root = workshop.store.sources.root;
        SourceText source =
            workshop.store.sources.text(root.relativize(Path.of(launch.main).toAbsolutePath().normalize()).toString());
        Compiled result = workshop.javac.compile(List.of(new Unit(source.file, source.text)), null);
        workshop.store.add(result.classes);
        launch.main = source.className();
        if (result.hasFailed() || !result.classes.containsKey(launch.main)) {
            refusal = Json.object("unfit", "");
        }
    }

    private void checkProgram() throws IOException {
        ProjectClass main = workshop.store.find(launch.main);
        if (main != null && main.file.mentions("java/io/FileDescriptor")) {
            refusal = Json.object("unfit", "the program opens its standard streams by their descriptors");
        } else if (main == null && !workshop.store.isInLibrary(launch.main)) {
            refusal = launch.explain(new ClassNotFoundException(launch.main));
        } else if (main == null) {
            refusal = Json.object("unfit", launch.main + " is not a launcher of JUnit's");
        }
    }
}
