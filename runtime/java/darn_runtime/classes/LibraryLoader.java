package darn_runtime.classes;

import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;

/** Loads the libraries, the adapter to the test framework among them, and finds every resource. */
public final class LibraryLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final ClassStore store;
    private final Map<String, byte[]> adapters;
    private volatile ClassLoader project;
    private volatile boolean hasRefused;

    public LibraryLoader(ClassStore store, Map<String, byte[]> adapters) {
        super(store.classPath.stream().map(LibraryLoader::url).toArray(URL[] ::new), getPlatformClassLoader());
        this.store = store;
        this.adapters = adapters;
    }

    static URL url(Path path) {
        try {
            return path.toUri().toURL();
        } catch (MalformedURLException cause) {
            throw new IllegalArgumentException(cause);
        }
    }

    /** Lets the libraries see the project's classes, and so serve no other loader of them. */
    public void marry(ClassLoader only) {
        project = only;
    }

    /** Whether a library has asked for a class of the project, and not got it. */
    public boolean hasRefused() {
        return hasRefused;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] adapter = adapters.get(name);
        if (adapter != null) {
            return defineClass(name, adapter, 0, adapter.length);
        }
        if (name.startsWith("darn_runtime.")) {
            return Class.forName(name);
        }
        if (store.find(name) == null) {
            return super.findClass(name);
        }
        if (project == null) {
            hasRefused = true;
            throw new ClassNotFoundException(name);
        }
        return project.loadClass(name);
    }
}
