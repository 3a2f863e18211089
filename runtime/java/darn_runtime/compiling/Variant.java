package darn_runtime.compiling;

import darn_runtime.classes.ProjectClass;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A patch, and the classes that have it. */
public final class Variant {
    public final int number;
    /** The routines that choose it by its number. */
    public final Set<Integer> sites = new HashSet<>();
    /** One map serves all the variants that were woven together. */
    public Map<String, ProjectClass> classes;
    /** Why it does not compile, or null. */
    public Map<String, Object> error;

    final Map<Outline, List<Edit>> edits = new LinkedHashMap<>();

    Variant(int number) {
        this.number = number;
    }
}
