package darn_runtime.classes;

import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.SecureClassLoader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Loads the project and its tests afresh, with some classes replaced. */
public final class ProjectLoader extends SecureClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final ClassStore store;
    private final Map<String, ProjectClass> replaced;
    private final Purpose purpose;
    private final List<Class<?>> stateful = new CopyOnWriteArrayList<>();
    private final AtomicLong busyNanos = new AtomicLong();

    public ProjectLoader(LibraryLoader libraries, ClassStore store, Map<String, ProjectClass> replaced,
                         Purpose purpose) {
        super(libraries);
        this.store = store;
        this.replaced = replaced;
        this.purpose = purpose;
    }

    /** Those of its classes that can hold something in a static field, in the order of their loading. */
    public List<Class<?>> stateful() {
        return stateful;
    }

    /** The time that has gone into finding and instrumenting classes. */
    public long busyNanos() {
        return busyNanos.get();
    }

    /** Null for a class that is not the project's. */
    public ProjectClass projectClass(String name) {
        ProjectClass own = replaced.get(name);
        return own != null || name.startsWith("java.") ? own : store.find(name);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
        long start = System.nanoTime();
        ProjectClass own = projectClass(name);
        if (own == null) {
            return getParent().loadClass(name);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            byte[] bytes = own.bytesFor(purpose, store.places);
            busyNanos.addAndGet(System.nanoTime() - start);
            CodeSource origin = new CodeSource(LibraryLoader.url(own.origin), (CodeSigner[])null);
            loaded = defineClass(name, bytes, 0, bytes.length, origin);
            if (own.file.hasStaticState()) {
                stateful.add(loaded);
            }
            return loaded;
        }
    }
}
