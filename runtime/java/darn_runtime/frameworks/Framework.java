package darn_runtime.frameworks;

import java.util.List;

/** A way to find and to run tests. A test's key means the same in every class loader. */
public interface Framework {
    /** The keys of the launch's tests, in groups that are set up together. */
    List<List<String>> discover(ClassLoader loader) throws Exception;

    /**
     * Runs tests of one group. With `splits`, one that makes tests as it runs is told of by their keys, not its own.
     */
    void run(ClassLoader loader, List<String> keys, boolean splits, Observer observer) throws Exception;
}
