package darn_runtime.compiling;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import darn_runtime.classes.SourceText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;

/** The members of a source's classes, but for those of classes within a method. */
final class Outline extends TreePathScanner<Void, Void> {
    private static final Pattern CHAINED = Pattern.compile("(this|super)\\s*\\(");

    final SourceText source;
    final List<Routine> routines = new ArrayList<>();

    /** By where each field or method begins: its name, or "" if no other file can have it built in. */
    private final TreeMap<Integer, String> exports = new TreeMap<>();
    private final SourcePositions positions;
    private final CompilationUnitTree unit;

    Outline(SourceText source, JavacTask task) throws IOException {
        this.source = source;
        unit = task.parse().iterator().next();
        positions = Trees.instance(task).getSourcePositions();
        scan(unit, null);
    }

    /** Null if the edit is not within the body of one. */
    Routine routineHolding(Edit edit) {
        return routines.stream().filter(routine -> routine.holds(edit)).findFirst().orElse(null);
    }

    /** The constant or the method whose declaration is edited; "" if that is nothing to other files. */
    String exportAt(Edit edit) {
        Map.Entry<Integer, String> member = exports.floorEntry(edit.start);
        return member == null || routineHolding(edit) != null ? "" : member.getValue();
    }

    @Override
    public Void visitVariable(VariableTree field, Void unused) {
        boolean isImplied = getCurrentPath().getParentPath().getLeaf().getKind() == Tree.Kind.INTERFACE;
        boolean isFinal = isImplied || field.getModifiers().getFlags().contains(Modifier.FINAL);
        addExport(field, isFinal ? field.getName() : "", field.getModifiers());
        return super.visitVariable(field, null);
    }

    @Override
    public Void visitMethod(MethodTree method, Void unused) {
        ClassTree owner = (ClassTree)getCurrentPath().getParentPath().getLeaf();
        addExport(method, method.getReturnType() == null ? owner.getSimpleName() : method.getName(),
                  method.getModifiers());
        if (method.getBody() == null) {
            return null;
        }
        Routine routine = new Routine();
        routine.start = start(method.getBody()) + 1;
        routine.end = end(method.getBody()) - 1;
        routine.isConstructor = method.getReturnType() == null;
        if (routine.isConstructor ? describeConstructor(method, routine) : describeMethod(method, owner, routine)) {
            routines.add(routine);
        }
        return null;
    }

    private void addExport(Tree member, CharSequence name, ModifiersTree modifiers) {
        exports.put(start(member), modifiers.getFlags().contains(Modifier.PRIVATE) ? "" : name.toString());
    }

    /** False for a record's compact one, which may not return. */
    private boolean describeConstructor(MethodTree method, Routine routine) {
        for (StatementTree statement : method.getBody().getStatements()) {
            if (CHAINED.matcher(source.text).region(start(statement), end(statement)).lookingAt()) {
                routine.start = end(statement);
            }
        }
        return source.text.substring(afterModifiers(method), start(method.getBody())).contains("(");
    }

    private boolean describeMethod(MethodTree method, ClassTree owner, Routine routine) {
        routine.name = method.getName().toString();
        Matcher name = Pattern.compile(Pattern.quote(routine.name) + "(?=\\s*\\()").matcher(source.text);
        if (!name.region(start(method.getReturnType()), routine.start).find()) {
            return false;
        }
        Set<Modifier> flags = method.getModifiers().getFlags();
        boolean isStatic = flags.contains(Modifier.STATIC);
        String access = owner.getKind() != Tree.Kind.INTERFACE ? "private " : isStatic ? "" : "default ";
        routine.head =
            access + (isStatic ? "static " : "") + source.text.substring(afterModifiers(method), name.start());
        routine.signature = source.text.substring(name.end(), routine.start);
        routine.givesValue = !method.getReturnType().toString().equals("void");
        routine.arguments =
            method.getParameters().stream().map(VariableTree::getName).collect(Collectors.joining(", "));
        return true;
    }

    private int afterModifiers(MethodTree method) {
        return Math.max(start(method), end(method.getModifiers()));
    }

    private int start(Tree tree) {
        return (int)positions.getStartPosition(unit, tree);
    }

    private int end(Tree tree) {
        return (int)positions.getEndPosition(unit, tree);
    }
}
