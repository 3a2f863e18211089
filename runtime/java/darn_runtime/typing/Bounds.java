package darn_runtime.typing;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** The widest type that an expression's place takes: `double` for an `int` that is compared, a parameter's type, ... */
final class Bounds {
    private static final Set<Tree.Kind> ARITHMETIC =
        EnumSet.of(Tree.Kind.PLUS, Tree.Kind.MINUS, Tree.Kind.MULTIPLY, Tree.Kind.DIVIDE, Tree.Kind.REMAINDER,
                   Tree.Kind.UNARY_MINUS);

    private final Trees trees;
    private final Types types;
    private final TypeTable table;

    Bounds(JavacTask task, TypeTable table) {
        trees = Trees.instance(task);
        types = task.getTypes();
        this.table = table;
    }

    /** Null where nothing wider than its own type is known to fit. */
    TypeMirror of(TreePath path) {
        TreePath above = path.getParentPath();
        Tree node = path.getLeaf();
        Tree parent = above.getLeaf();
        if (ARITHMETIC.contains(parent.getKind())) {
            TypeMirror whole = trees.getTypeMirror(above);
            if (!isNumber(whole)) {
                return null;
            }
            TypeMirror outer = of(above);
            return isNumber(outer) ? table.primitiveOf(outer) : whole;
        }
        switch (parent.getKind()) {
        case PARENTHESIZED:
            return of(above);
        case CONDITIONAL_EXPRESSION:
            return node == ((ConditionalExpressionTree)parent).getCondition() ? null : trees.getTypeMirror(above);
        case VARIABLE:
            return trees.getElement(above) == null ? null : trees.getElement(above).asType();
        case ASSIGNMENT:
            return node == ((AssignmentTree)parent).getExpression() ? trees.getTypeMirror(above) : null;
        case RETURN:
            return returned(above);
        case METHOD_INVOCATION:
            MethodInvocationTree call = (MethodInvocationTree)parent;
            return parameter(trees.getTypeMirror(new TreePath(above, call.getMethodSelect())), call.getArguments(),
                             node);
        case NEW_CLASS:
            Element constructor = trees.getElement(above);
            return constructor == null
                ? null
                : parameter(types.erasure(constructor.asType()), ((NewClassTree)parent).getArguments(), node);
        default:
            return operand(above, node);
        }
    }

    private TypeMirror operand(TreePath above, Tree node) {
        Tree parent = above.getLeaf();
        if (parent instanceof CompoundAssignmentTree) {
            return node == ((CompoundAssignmentTree)parent).getExpression() ? trees.getTypeMirror(above) : null;
        }
        if (!(parent instanceof BinaryTree) || trees.getTypeMirror(above).getKind() != TypeKind.BOOLEAN) {
            return null;
        }
        BinaryTree comparison = (BinaryTree)parent;
        Tree other = node == comparison.getLeftOperand() ? comparison.getRightOperand() : comparison.getLeftOperand();
        TypeMirror type = trees.getTypeMirror(new TreePath(above, other));
        if (isNumber(type)) {
            return types.getPrimitiveType(TypeKind.DOUBLE);
        }
        return type.getKind() == TypeKind.NULL ? table.named("java.lang.Object") : type;
    }

    private boolean isNumber(TypeMirror type) {
        TypeMirror primitive = type == null ? null : table.primitiveOf(type);
        return primitive != null && primitive.getKind() != TypeKind.BOOLEAN;
    }

    private TypeMirror returned(TreePath statement) {
        for (TreePath path = statement; path.getLeaf().getKind() != Tree.Kind.LAMBDA_EXPRESSION;
             path = path.getParentPath()) {
            if (path.getLeaf().getKind() == Tree.Kind.METHOD) {
                return ((ExecutableElement)trees.getElement(path)).getReturnType();
            }
        }
        return null;
    }

    /** An `Object` is mostly a key or an item, which has to be of the same type to be found. */
    private static TypeMirror parameter(TypeMirror method, List<? extends Tree> arguments, Tree node) {
        if (!(method instanceof ExecutableType) || !arguments.contains(node)) {
            return null;
        }
        List<? extends TypeMirror> parameters = ((ExecutableType)method).getParameterTypes();
        TypeMirror type = parameters.size() == arguments.size() ? parameters.get(arguments.indexOf(node)) : null;
        return type == null || type.toString().startsWith("java.lang.Object") ? null : type;
    }
}
