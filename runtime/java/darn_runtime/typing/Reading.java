package darn_runtime.typing;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import darn_runtime.classes.SourceText;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** A walk over a source that the compiler has typed. Every row begins with a span, in bytes, and a type's number. */
final class Reading extends TreePathScanner<Void, Void> {
    private static final Set<TypeKind> NOT_VALUES = EnumSet.of(TypeKind.EXECUTABLE, TypeKind.PACKAGE, TypeKind.ERROR,
                                                               TypeKind.NONE, TypeKind.OTHER, TypeKind.MODULE);
    private static final Set<Tree.Kind> SKIPPED = EnumSet.of(Tree.Kind.IMPORT, Tree.Kind.MODIFIERS, Tree.Kind.PACKAGE);

    /** Then the widest type that its place takes, and whether it names a class. */
    final List<Object> expressions = new ArrayList<>();
    /** The span is where it can be used; then its name, and whether it is final. */
    final List<Object> variables = new ArrayList<>();
    /** One for each member of a class; then whether only static members can be used there. Outer ones come first. */
    final List<Object> regions = new ArrayList<>();
    final List<TypeElement> classes = new ArrayList<>();

    private final SourceText source;
    private final Trees trees;
    private final TypeTable table;
    private final Bounds bounds;
    private CompilationUnitTree unit;

    Reading(SourceText source, JavacTask task, TypeTable table) {
        this.source = source;
        this.table = table;
        trees = Trees.instance(task);
        bounds = new Bounds(task, table);
    }

    @Override
    public Void visitCompilationUnit(CompilationUnitTree tree, Void unused) {
        unit = tree;
        return super.visitCompilationUnit(tree, null);
    }

    @Override
    public Void scan(Tree tree, Void unused) {
        if (tree == null || SKIPPED.contains(tree.getKind())) {
            return null;
        }
        if (getCurrentPath() != null && end(tree) >= 0) { // what the compiler made up has no end
            TreePath path = new TreePath(getCurrentPath(), tree);
            if (tree instanceof ExpressionTree) {
                addExpression(path);
            } else if (getCurrentPath().getLeaf() instanceof ClassTree) {
                addRegion(path);
            } else if (tree instanceof VariableTree) {
                addVariable(path);
            }
        }
        return super.scan(tree, null);
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
        classes.add((TypeElement)trees.getElement(getCurrentPath()));
        return super.visitClass(tree, null);
    }

    private void addExpression(TreePath path) {
        TypeMirror type = trees.getTypeMirror(path);
        boolean isChained = path.getLeaf().getKind() == Tree.Kind.IDENTIFIER && type != null &&
                            type.getKind() == TypeKind.EXECUTABLE && path.getLeaf().toString().matches("this|super");
        type = isChained ? trees.getElement(path).getEnclosingElement().asType() : type;
        if (type == null || NOT_VALUES.contains(type.getKind())) {
            return;
        }
        TypeMirror bound = bounds.of(path);
        expressions.add(List.of(start(path.getLeaf()), end(path.getLeaf()), table.number(type),
                                table.number(bound == null || NOT_VALUES.contains(bound.getKind()) ? type : bound),
                                trees.getElement(path) instanceof TypeElement));
    }

    private void addRegion(TreePath member) {
        Element element = trees.getElement(member);
        boolean isStatic = element != null ? element.getModifiers().contains(Modifier.STATIC)
                                           : source.text.startsWith("static", (int)position(member.getLeaf()));
        TypeMirror owner = trees.getElement(member.getParentPath()).asType();
        regions.add(List.of(start(member.getLeaf()), end(member.getLeaf()), table.number(owner), isStatic));
    }

    /** A pattern's variable is taken to reach to the end of its statement. */
    private void addVariable(TreePath path) {
        Element variable = trees.getElement(path);
        Tree declaration = path.getLeaf();
        TreePath holder = path.getParentPath();
        while (holder.getLeaf() instanceof ExpressionTree &&
                   holder.getLeaf().getKind() != Tree.Kind.LAMBDA_EXPRESSION ||
               holder.getLeaf().getKind().name().endsWith("_PATTERN")) {
            holder = holder.getParentPath();
        }
        if (variable != null && !NOT_VALUES.contains(variable.asType().getKind())) {
            variables.add(List.of(end(declaration), end(holder.getLeaf()), table.number(variable.asType()),
                                  variable.getSimpleName(), variable.getModifiers().contains(Modifier.FINAL)));
        }
    }

    private long position(Tree tree) {
        return trees.getSourcePositions().getStartPosition(unit, tree);
    }

    private int start(Tree tree) {
        return source.byteOffset((int)Math.max(position(tree), 0));
    }

    private int end(Tree tree) {
        long end = trees.getSourcePositions().getEndPosition(unit, tree);
        return end < 0 ? -1 : source.byteOffset((int)end);
    }
}
