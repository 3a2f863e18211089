package darn_runtime.frameworks;

/** Is told of each test. One whose class cannot be set up finishes without having started. */
public interface Observer {
    void started(String key);

    /** `failure` is null unless it failed. */
    void finished(String key, String name, Throwable failure, boolean isSkipped);

    /** Whether the remaining tests need not run. */
    boolean isOver();
}
