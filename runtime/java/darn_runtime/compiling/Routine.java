package darn_runtime.compiling;

import java.util.List;

/**
 * A method or a constructor, and how it is written so that a number chooses among patched versions of it. A version of
 * a method is a method of its own. Only a constructor may set final fields, so its versions are cases in its body.
 */
final class Routine {
    private static final String CHOICE = " switch (darn_runtime.running.Hooks.variant(";

    int site;
    /** What can be chosen: the body within its braces, after any call of another constructor. */
    int start;
    int end;
    boolean isConstructor;
    boolean givesValue;
    String name;
    String arguments;
    /** A copy's text, up to its name, and from there to its body. */
    String head;
    String signature;

    boolean holds(Edit edit) {
        return start <= edit.start && edit.end <= end;
    }

    String choiceOpening() {
        return CHOICE + site + ")) { ";
    }

    /** The test keeps the `return` reachable, and an unset field is then blamed on this case. */
    String choice(int variant, String body) {
        if (isConstructor) {
            return "case " + variant + ": if (true) {" + body + "\n} return; ";
        }
        String call = copyName(variant) + "(" + arguments + ");";
        return "case " + variant + ": " + (givesValue ? "return " + call : call + " return;");
    }

    String copy(int variant, String body) {
        return "\n" + head + copyName(variant) + signature + body + "\n}";
    }

    String body(String source, List<Edit> edits) {
        return Edit.apply(source, start, end, edits);
    }

    private String copyName(int variant) {
        return name + "$darn" + variant;
    }
}
