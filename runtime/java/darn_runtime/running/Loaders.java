package darn_runtime.running;

import darn_runtime.classes.ClassStore;
import darn_runtime.classes.LibraryLoader;
import darn_runtime.classes.ProjectClass;
import darn_runtime.classes.ProjectLoader;
import darn_runtime.classes.Purpose;
import darn_runtime.compiling.Variant;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * A class loader for each run, in which no other run has left a trace. A new one begins with cold code, so the last is
 * used again if its static state is just as its initialisers left it, and if those ran none of the patched code.
 */
final class Loaders {
    private static final int MOST_SPOILED_IN_A_ROW = 4;
    private static final long INITIALISER_MS = 10_000;

    /** Whether the libraries need the project's classes, and so must be loaded afresh with them. */
    boolean renewsLibraries;

    private final ClassStore store;
    private final Map<String, byte[]> adapters;
    private final Attendant attendant;
    private final LibraryLoader libraries;
    private final Set<String> stateful = new LinkedHashSet<>();

    private Map<String, ProjectClass> keptClasses;
    private Purpose keptPurpose;
    private ProjectLoader kept;
    private StaticState state;
    private Long digest;
    private boolean[] initialiserSites;
    private int spoiledInARow;

    Loaders(ClassStore store, Map<String, byte[]> adapters, Attendant attendant) {
        this.store = store;
        this.adapters = adapters;
        this.attendant = attendant;
        libraries = new LibraryLoader(store, adapters);
    }

    boolean librariesWantProject() {
        return libraries.hasRefused();
    }

    ProjectLoader fresh(Map<String, ProjectClass> replaced, Purpose purpose) {
        if (!renewsLibraries) {
            return new ProjectLoader(libraries, store, replaced, purpose);
        }
        LibraryLoader own = new LibraryLoader(store, adapters);
        ProjectLoader loader = new ProjectLoader(own, store, replaced, purpose);
        own.marry(loader);
        return loader;
    }

    ProjectLoader take(Variant variant, Purpose purpose) throws InterruptedException {
        boolean standsAlone = variant.number != 0 && variant.sites.isEmpty();
        if (standsAlone || renewsLibraries) {
            return fresh(variant.classes, purpose);
        }
        if (variant.classes != keptClasses || purpose != keptPurpose) {
            keptClasses = variant.classes;
            keptPurpose = purpose;
            kept = null;
            spoiledInARow = 0;
        }
        if (kept == null && spoiledInARow < MOST_SPOILED_IN_A_ROW) {
            prepare();
        }
        boolean serves =
            kept != null && variant.sites.stream().noneMatch(site -> initialiserSites[site % Hooks.SITE_MARKS]);
        return serves ? kept : fresh(variant.classes, purpose);
    }

    /** A class that was initialised in the run has no state to compare with, but the next loader will begin with it. */
    void giveBack(ProjectLoader loader, boolean isSpoiled) {
        if (loader != kept) {
            return;
        }
        boolean hasGrown = false;
        for (Class<?> type : loader.stateful()) {
            hasGrown |= stateful.add(type.getName());
        }
        Meter.begin(Meter.UNLIMITED, INITIALISER_MS);
        boolean hasChanged = !hasGrown && !isSpoiled && !digest.equals(state.digest());
        spoiledInARow = hasChanged ? spoiledInARow + 1 : 0;
        kept = hasGrown || isSpoiled || hasChanged ? null : kept;
    }

    private void prepare() throws InterruptedException {
        ProjectLoader loader = fresh(keptClasses, keptPurpose);
        Hooks.chosen = 0;
        Hooks.variation = new Variation(0, 0);
        Arrays.fill(Hooks.ASKED, false);
        Meter.begin(Meter.UNLIMITED, INITIALISER_MS);
        Throwable failure = attendant.run(loader, () -> initialise(loader));
        initialiserSites = Hooks.ASKED.clone();
        state = new StaticState(loader);
        digest = failure == null ? state.digest() : null;
        kept = digest == null ? null : loader;
        spoiledInARow = digest == null ? MOST_SPOILED_IN_A_ROW : spoiledInARow;
    }

    /** An anonymous class of an earlier batch may be gone, and an initialiser may load classes without using them. */
    private Void initialise(ProjectLoader loader) throws ClassNotFoundException {
        for (String name : stateful) {
            if (loader.projectClass(name) != null) {
                Class.forName(name, true, loader);
            }
        }
        for (int i = 0; i < loader.stateful().size(); i++) {
            stateful.add(Class.forName(loader.stateful().get(i).getName(), true, loader).getName());
        }
        return null;
    }
}
