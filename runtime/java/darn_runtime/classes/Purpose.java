package darn_runtime.classes;

/** What a class is loaded for, which decides the hooks that it gets beside those that stop it. */
public enum Purpose {
    JUDGING,
    /** The sources tell which of their lines run. */
    SURVEYING,
    /** The tests' constants can be varied, and their assertions only observe. */
    EXPLORING
}
