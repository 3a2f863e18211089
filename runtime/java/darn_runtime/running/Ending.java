package darn_runtime.running;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How one run of a test ended. It is made as the test ends, from what it threw and from the meter. */
final class Ending {
    private static final int MOST_CAUSES = 20;
    private static final int MOST_COMPARED = 10_000;
    private static final double HALFWAY_ASSERTIONS = 2;
    private static final Pattern MISMATCH =
        Pattern.compile("expected:[^<]*<(.*)> but was:[^<]*<(.*)>", Pattern.DOTALL | Pattern.CASE_INSENSITIVE);
    private static final Pattern UNTHROWN =
        Pattern.compile("Expected exception: ([\\w.$]+)|[Ee]xpected ([\\w.$]+) to be thrown|"
                        + "[Uu]nexpected exception.*expected:? ?<([\\w.$]+)>");

    final Status status;
    /** The innermost cause, or null. */
    final Throwable cause;

    private final int assertions = Hooks.assertions;
    private final Throwable thrown;

    Ending(Throwable failure, boolean isSkipped) {
        thrown = Meter.reason() != null ? Meter.reason() : failure;
        Throwable innermost = thrown;
        for (int i = 0; i < MOST_CAUSES && innermost != null && innermost.getCause() != null; i++) {
            innermost = innermost.getCause();
        }
        cause = innermost;
        status = statusOf(isSkipped);
    }

    /** Null unless it fails. */
    String detail() {
        if (thrown == null || status.isStuck()) {
            return null;
        }
        String message = String.valueOf(thrown.getMessage()).lines().findFirst().orElse("");
        if (thrown instanceof Meter.Stop) {
            return message;
        }
        return thrown.getClass().getSimpleName() + (thrown.getMessage() == null ? "" : ": " + message);
    }

    /** What was expected and what came, or nothing. */
    List<String> mismatch() {
        if (status != Status.FAILED) {
            return List.of();
        }
        for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getSimpleName().equals("ComparisonFailure")) { // its message is abridged
                return List.of(textOf("getExpected"), textOf("getActual"));
            }
        }
        String message = String.valueOf(thrown.getMessage());
        Matcher parts = MISMATCH.matcher(message.length() > MOST_COMPARED ? "" : message);
        return parts.find() ? List.of(parts.group(1), parts.group(2)) : List.of();
    }

    /** The exception that the test wanted and did not get, as a source would name it; or null. */
    String expectedException() {
        Matcher said = UNTHROWN.matcher(thrown == null ? "" : String.valueOf(thrown.getMessage()));
        for (int group = said.find() ? said.groupCount() : 0; group > 0; group--) {
            if (said.group(group) != null) {
                return said.group(group).replace('$', '.');
            }
        }
        return null;
    }

    /** From 0 to 1, by the assertions that held and by how near the next one came. */
    double closeness() {
        if (!status.fails() || status.isStuck()) {
            return 0;
        }
        List<String> texts = mismatch();
        double progress = assertions + (texts.isEmpty() ? 0 : likeness(texts.get(0), texts.get(1)));
        return progress / (progress + HALFWAY_ASSERTIONS);
    }

    /** The type that it crashed with, and the line; null if it did not. */
    String crashSite() {
        if (status != Status.CRASHED || cause.getStackTrace().length == 0) {
            return null;
        }
        return cause.getClass().getName() +
            Stream.of(cause.getStackTrace()).filter(frame -> frame.getModuleName() == null).findFirst();
    }

    /** Whether a class's initialiser may have been cut short, which leaves the class unusable. */
    boolean mayHaveSpoiledClasses() {
        return thrown instanceof LinkageError || status == Status.GREEDY || (status == Status.HUNG && Meter.isLate());
    }

    private Status statusOf(boolean isSkipped) {
        if (thrown instanceof Meter.Stop) {
            return ((Meter.Stop)thrown).status;
        }
        if (thrown == null) {
            return isSkipped ? Status.SKIPPED : Status.PASSED;
        }
        if (Meter.isLate() || String.valueOf(thrown.getMessage()).contains("timed out after")) {
            return Status.HUNG;
        }
        if (cause instanceof OutOfMemoryError) {
            return Status.GREEDY;
        }
        return thrown instanceof AssertionError ? Status.FAILED : Status.CRASHED;
    }

    private String textOf(String getter) {
        try {
            return String.valueOf(thrown.getClass().getMethod(getter).invoke(thrown));
        } catch (ReflectiveOperationException another) {
            return "";
        }
    }

    /** Two numbers tell nothing: many a wrong patch brings one nearer by chance. */
    private static double likeness(String expected, String actual) {
        if (expected.matches("[-+.\\dE]+")) {
            return 0;
        }
        int shortest = Math.min(expected.length(), actual.length());
        int front = 0;
        while (front < shortest && expected.charAt(front) == actual.charAt(front)) {
            front++;
        }
        int back = 0;
        while (front + back < shortest &&
               expected.charAt(expected.length() - 1 - back) == actual.charAt(actual.length() - 1 - back)) {
            back++;
        }
        return (front + back) / (1.0 + Math.max(expected.length(), actual.length()));
    }
}
