package darn_runtime.running;

import darn_runtime.classes.ProjectLoader;
import darn_runtime.classes.Purpose;
import darn_runtime.compiling.Variant;
import darn_runtime.frameworks.MainProgram;
import darn_runtime.wire.Json;
import darn_runtime.wire.Value;
import java.util.Map;

/** Answers `feed`: one run of the program, on an input. */
public final class Feeder {
    /** For a cold class loader, and for the collector. */
    private static final long SETUP_MS = 400;

    private final Rig rig;

    public Feeder(Rig rig) {
        this.rig = rig;
    }

    /** `most_steps` is the most that any case took. */
    public Map<String, Object> feed(Value request, Variant variant) throws InterruptedException {
        boolean isTraced = request.get("traced").isTrue();
        double patience = request.get("patience").number();
        ProjectLoader loader = rig.loaders.fresh(variant.classes, isTraced ? Purpose.SURVEYING : Purpose.JUDGING);
        rig.surroundings.reset(request.get("input").bytes());
        Hooks.chosen = variant.number;
        Meter.begin(patience > 0 ? Known.allowedSteps(request.get("most_steps").whole(), 0, patience) : Meter.UNLIMITED,
                    request.get("ms").whole() + SETUP_MS);
        MainProgram program = new MainProgram(rig.launch, rig.attendant::awaitOthers);
        Throwable failure = rig.attendant.run(loader, () -> program.execute(loader));
        long steps = Meter.steps();
        Ending ending = rig.ending(failure, false);
        rig.attendant.endOthers();
        Map<String, Object> reply = Json.object(
            "status", ending.status.word(), "detail", ending.detail(), "steps", ending.status.isStuck() ? 0 : steps,
            "output", Value.ofBytes(ending.status.isStuck() ? new byte[0] : rig.surroundings.output()));
        if (isTraced) {
            Findings findings = new Findings(rig.store);
            findings.add(ending, findings.takeHits());
            reply.putAll(findings.fields());
        }
        return reply;
    }
}
