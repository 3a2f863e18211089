package darn_runtime.running;

import darn_runtime.classes.ClassStore;
import darn_runtime.classes.ProjectLoader;
import darn_runtime.frameworks.Framework;
import darn_runtime.frameworks.Launch;
import darn_runtime.frameworks.MainProgram;
import java.util.Map;

/** What every kind of run needs. */
public final class Rig {
    final Launch launch;
    final ClassStore store;
    final Attendant attendant = new Attendant();
    final Surroundings surroundings = new Surroundings();
    final Loaders loaders;

    private ClassLoader frameworkLoader;
    private Framework framework;

    public Rig(Launch launch, ClassStore store, Map<String, byte[]> adapters) {
        this.launch = launch;
        this.store = store;
        loaders = new Loaders(store, adapters, attendant);
    }

    /** Whether a thread could not be ended, so that this JVM should be. */
    public boolean isSpent() {
        return attendant.isSpent();
    }

    /** It lives among the libraries, since it needs JUnit's classes. */
    Framework framework(ProjectLoader loader) throws ReflectiveOperationException {
        if (launch.adapter() == null) {
            return new MainProgram(launch, attendant::awaitOthers);
        }
        if (frameworkLoader != loader.getParent()) {
            frameworkLoader = loader.getParent();
            framework =
                (Framework)frameworkLoader.loadClass(launch.adapter()).getConstructor(Launch.class).newInstance(launch);
        }
        return framework;
    }

    /** A program that exits with 0 has passed. A test that does has kept the others from running. */
    Ending ending(Throwable failure, boolean isSkipped) {
        Meter.Stop stop = Meter.reason();
        if (launch.adapter() == null && stop != null && stop.status == Status.CRASHED) {
            Meter.begin(Meter.UNLIMITED, Long.MAX_VALUE / 2);
            return new Ending(stop.exitStatus == 0 ? null : new AssertionError("it exits with " + stop.exitStatus),
                              false);
        }
        return new Ending(failure, isSkipped);
    }
}
