package darn_runtime.frameworks;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;

/** A program with no test framework. As a test, it passes if it ends well. */
public final class MainProgram implements Framework {
    /** Waits for the threads that the program has started. */
    public interface Waiter {
        void await() throws InterruptedException;
    }

    private final Launch launch;
    private final Waiter waiter;

    public MainProgram(Launch launch, Waiter waiter) {
        this.launch = launch;
        this.waiter = waiter;
    }

    @Override
    public List<List<String>> discover(ClassLoader loader) throws ClassNotFoundException {
        Class.forName(launch.main, false, loader);
        return List.of(List.of(launch.main));
    }

    @Override
    public void run(ClassLoader loader, List<String> keys, boolean splits, Observer observer) {
        Throwable failure = null;
        observer.started(launch.main);
        try {
            execute(loader);
        } catch (Exception | Error thrown) {
            failure = thrown;
        }
        observer.finished(launch.main, launch.main, failure, false);
    }

    /** It throws what the program does. Since Java 25, `main` need not be static or take arguments. */
    public Void execute(ClassLoader loader) throws Exception {
        Class<?> type = Class.forName(launch.main, true, loader);
        Method main = mainOf(type);
        main.setAccessible(true);
        Object[] arguments =
            main.getParameterCount() == 0 ? new Object[0] : new Object[] {launch.arguments.toArray(new String[0])};
        try {
            main.invoke(Modifier.isStatic(main.getModifiers()) ? null : instanceOf(type), arguments);
        } catch (InvocationTargetException wrapper) {
            if (wrapper.getCause() instanceof Error) {
                throw(Error) wrapper.getCause();
            }
            throw wrapper.getCause() instanceof Exception ? (Exception)wrapper.getCause() : wrapper;
        }
        waiter.await();
        return null;
    }

    private static Method mainOf(Class<?> type) throws NoSuchMethodException {
        Method found = null;
        for (Method method : type.getDeclaredMethods()) {
            boolean takesWords = List.of(method.getParameterTypes()).equals(List.of(String[].class));
            if (method.getName().equals("main") && (takesWords || (found == null && method.getParameterCount() == 0))) {
                found = method;
            }
        }
        return found != null ? found : type.getMethod("main", String[].class);
    }

    private static Object instanceOf(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }
}
