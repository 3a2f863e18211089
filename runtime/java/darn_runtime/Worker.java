package darn_runtime;

import darn_runtime.classes.ClassStore;
import darn_runtime.classes.SourceText;
import darn_runtime.classes.Sources;
import darn_runtime.compiling.Javac;
import darn_runtime.compiling.Variant;
import darn_runtime.compiling.Workshop;
import darn_runtime.frameworks.Launch;
import darn_runtime.running.Explorer;
import darn_runtime.running.Feeder;
import darn_runtime.running.Judge;
import darn_runtime.running.Rig;
import darn_runtime.running.Surveyor;
import darn_runtime.typing.Facts;
import darn_runtime.wire.Channel;
import darn_runtime.wire.Json;
import darn_runtime.wire.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A warm JVM that compiles patches and runs tests on them. docs/protocol.md has its messages. */
public final class Worker {
    private final Value start;
    private final Workshop workshop;
    private final Preparation preparation;
    private final Rig rig;
    private List<Variant> variants;
    private Judge judge;

    private Worker(Value start) throws IOException {
        this.start = start;
        Launch launch = new Launch(start.get("launch"), start.get("reported").texts());
        launch.setProperties();
        Sources sources = new Sources(Path.of(start.get("root").text()), start.get("sources").texts());
        workshop = new Workshop(new Javac(launch.classPath), new ClassStore(launch.classPath, sources));
        preparation = new Preparation(launch, workshop, start);
        rig = new Rig(launch, workshop.store, preparation.adapters);
        variants = workshop.build(List.of());
    }

    public static void main(String[] arguments) throws IOException {
        Channel channel = new Channel();
        try {
            Value start = channel.receive();
            channel.send("hello", Map.of());
            if (!Javac.isInstalled()) {
                throw new IllegalStateException("its java has no compiler, as a JDK would");
            }
            new Worker(start).serve(channel);
        } catch (IOException | InterruptedException | RuntimeException | Error trouble) {
            channel.send("trouble",
                         Json.object("reason", trouble + " at " + List.of(trouble.getStackTrace()).subList(0, 1)));
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private void serve(Channel channel) throws IOException, InterruptedException {
        while (!rig.isSpent()) {
            Value request = channel.receive();
            Map<String, Object> reply = answer(request.get("type").text(), request);
            reply.put("is_spent", rig.isSpent());
            channel.send(request.get("type").text(), reply);
        }
    }

    private Map<String, Object> answer(String type, Value request) throws IOException, InterruptedException {
        switch (type) {
        case "survey":
            if (preparation.refusal != null || start.get("cases").isTrue()) {
                return preparation.refusal != null ? preparation.refusal : Json.object();
            }
            return new Surveyor(rig, start).survey(request.get("all_places").isTrue());
        case "describe":
            SourceText source = workshop.store.sources.text(request.get("file").text());
            return new Facts(source, workshop).describe();
        case "load":
            return load(request);
        case "run":
            return judge.run(request, variants);
        case "feed":
            return new Feeder(rig).feed(request, variants.get(request.get("variant").index()));
        case "explore":
            return new Explorer(judge, variants).explore(request);
        default:
            throw new IllegalArgumentException("there is no request '" + type + "'");
        }
    }

    private Map<String, Object> load(Value request) throws IOException {
        if (request.get("ledger").exists()) {
            judge = new Judge(rig, request.get("ledger"));
        }
        variants = workshop.build(request.get("patches").items());
        List<Object> errors = new ArrayList<>();
        for (Variant variant : variants.subList(1, variants.size())) {
            errors.add(variant.error == null ? List.of() : List.of(variant.error));
        }
        return Json.object("errors", errors);
    }
}
