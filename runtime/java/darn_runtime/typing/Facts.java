package darn_runtime.typing;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import darn_runtime.classes.SourceText;
import darn_runtime.compiling.Compiled;
import darn_runtime.compiling.Unit;
import darn_runtime.compiling.Workshop;
import darn_runtime.wire.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Answers `describe`: what the compiler knows of a source's types, for the templates to go by. */
public final class Facts {
    private final SourceText source;
    private final Workshop workshop;

    public Facts(SourceText source, Workshop workshop) {
        this.source = source;
        this.workshop = workshop;
    }

    /** It has an `error` if the source does not compile here as it did in the user's build. */
    public Map<String, Object> describe() throws IOException {
        Compiled result = new Compiled();
        JavacTask task =
            workshop.javac.task(List.of(new Unit(source.file, source.text)), workshop.classOf(source), result);
        CompilationUnitTree unit = task.parse().iterator().next();
        task.analyze();
        if (result.hasFailed()) {
            return Json.object("error", result.firstError());
        }
        TypeTable table = new TypeTable(task);
        Reading reading = new Reading(source, task, table);
        reading.scan(unit, null);
        return Json.object("expressions", reading.expressions, "variables", reading.variables, "regions",
                           reading.regions, "types", table.rows(new Access(task, reading.classes)));
    }
}
