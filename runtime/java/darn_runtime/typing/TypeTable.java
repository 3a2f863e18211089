package darn_runtime.typing;

import com.sun.source.util.JavacTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** The types of one source, by number. Those that the source itself uses come first, and only they have members. */
final class TypeTable {
    private static final int MOST_WITH_MEMBERS = 150;
    private static final Map<String, String> KINDS_BY_NAME =
        Map.of("boolean", "bool", "char", "char", "byte", "int", "short", "int", "int", "int", "long", "int", "float",
               "float", "double", "float", "java.lang.String", "str", "void", "none");
    private static final Pattern BOX =
        Pattern.compile("java\\.lang\\.(Integer|Long|Double|Float|Short|Byte|Character|Boolean)");
    /** Every object has them, and a repair hardly ever calls one. */
    private static final Set<String> UNINTERESTING =
        Set.of("hashCode", "getClass", "wait", "notify", "notifyAll", "finalize");

    private final Types types;
    private final Elements elements;
    private final List<TypeMirror> listed = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private final Map<String, TypeMirror> collections = new LinkedHashMap<>();

    /** The first of each kind is the one that a literal of that kind has. */
    TypeTable(JavacTask task) {
        types = task.getTypes();
        elements = task.getElements();
        for (TypeKind kind : List.of(TypeKind.INT, TypeKind.DOUBLE, TypeKind.BOOLEAN, TypeKind.CHAR)) {
            number(types.getPrimitiveType(kind));
        }
        number(types.getNullType());
        number(named("java.lang.String"));
        collections.put("list", named("java.util.List"));
        collections.put("dict", named("java.util.Map"));
        collections.put("set", named("java.util.Collection"));
    }

    TypeMirror named(String name) {
        return types.erasure(elements.getTypeElement(name).asType());
    }

    int number(TypeMirror given) {
        TypeMirror type = nameable(given);
        return numbers.computeIfAbsent(type.toString(), name -> {
            listed.add(type);
            return listed.size() - 1;
        });
    }

    /** Each is a name, a kind, whether it may be null, its items' type, the types that take it, and its members. */
    List<Object> rows(Access access) {
        int used = listed.size();
        List<List<Object>> members = new ArrayList<>();
        for (int i = 0; i < used; i++) {
            members.add(i < MOST_WITH_MEMBERS ? membersOf(listed.get(i), access) : List.of());
        }
        List<Integer> items = new ArrayList<>();
        for (int i = 0; i < listed.size(); i++) {
            items.add(itemOf(listed.get(i)));
        }
        List<Object> rows = new ArrayList<>();
        for (int i = 0; i < listed.size(); i++) {
            TypeMirror type = listed.get(i);
            boolean isReference = !type.getKind().isPrimitive() && type.getKind() != TypeKind.VOID;
            rows.add(List.of(type.toString(), kindOf(type), isReference, items.get(i),
                             takersOf(type, i < used ? listed.size() : used), i < used ? members.get(i) : List.of()));
        }
        return rows;
    }

    /** A wildcard, or what was captured of one, gives way to its bound. */
    private TypeMirror nameable(TypeMirror type) {
        if (type.getKind() == TypeKind.WILDCARD) {
            WildcardType wildcard = (WildcardType)type;
            TypeMirror bound =
                wildcard.getExtendsBound() != null ? wildcard.getExtendsBound() : wildcard.getSuperBound();
            return bound == null ? named("java.lang.Object") : nameable(bound);
        }
        if (type.getKind() == TypeKind.TYPEVAR && type.toString().startsWith("capture#")) {
            return nameable(((TypeVariable)type).getUpperBound());
        }
        if (type.getKind().isPrimitive()) {
            return types.getPrimitiveType(type.getKind());
        }
        boolean isOdd = type.getKind() == TypeKind.INTERSECTION || type.getKind() == TypeKind.UNION;
        return isOdd || type.toString().contains("capture#") ? types.erasure(type) : type;
    }

    /** Null unless it is a primitive type or the box of one. */
    TypeMirror primitiveOf(TypeMirror type) {
        if (type.getKind().isPrimitive()) {
            return types.getPrimitiveType(type.getKind());
        }
        return BOX.matcher(type.toString()).matches() ? types.unboxedType(type) : null;
    }

    private String kindOf(TypeMirror type) {
        String name = (primitiveOf(type) == null ? type : primitiveOf(type)).toString();
        if (KINDS_BY_NAME.containsKey(name) || type.getKind() == TypeKind.NULL) {
            return KINDS_BY_NAME.getOrDefault(name, "none");
        }
        for (Map.Entry<String, TypeMirror> collection : collections.entrySet()) {
            if (type.getKind() == TypeKind.DECLARED && types.isSubtype(types.erasure(type), collection.getValue())) {
                return collection.getKey();
            }
        }
        return type.getKind() == TypeKind.ARRAY ? "tuple" : "object";
    }

    /** -1 if it has none. */
    private int itemOf(TypeMirror type) {
        if (type.getKind() == TypeKind.ARRAY) {
            return number(((ArrayType)type).getComponentType());
        }
        if (type.getKind() != TypeKind.DECLARED || !collections.containsKey(kindOf(type))) {
            return -1;
        }
        List<? extends TypeMirror> arguments = ((DeclaredType)type).getTypeArguments();
        return arguments.isEmpty() ? -1 : number(arguments.get(arguments.size() - 1));
    }

    private List<Integer> takersOf(TypeMirror type, int among) {
        List<Integer> takers = new ArrayList<>();
        for (int i = 0; i < among && type.getKind() != TypeKind.VOID; i++) {
            if (listed.get(i).getKind() != TypeKind.VOID && types.isAssignable(type, listed.get(i))) {
                takers.add(i);
            }
        }
        return takers;
    }

    private List<Object> membersOf(TypeMirror type, Access access) {
        if (type.getKind() == TypeKind.ARRAY) {
            return List.of(List.of("length", number(types.getPrimitiveType(TypeKind.INT)), "field final", List.of()));
        }
        TypeMirror bound = type.getKind() == TypeKind.TYPEVAR ? nameable(((TypeVariable)type).getUpperBound()) : type;
        if (bound.getKind() != TypeKind.DECLARED) {
            return List.of();
        }
        TypeElement owner = (TypeElement)types.asElement(bound);
        List<Element> all = new ArrayList<>(ElementFilter.constructorsIn(owner.getEnclosedElements()));
        List<? extends Element> inherited = elements.getAllMembers(owner);
        all.addAll(ElementFilter.fieldsIn(inherited));
        all.addAll(ElementFilter.methodsIn(inherited));
        Map<String, Object> rows = new LinkedHashMap<>();
        for (Element member : all) {
            String name = member.getSimpleName().toString();
            if (access.allows(member) && !UNINTERESTING.contains(name) &&
                !(access.isStandard(member) && elements.isDeprecated(member))) {
                List<Object> row = memberRow((DeclaredType)bound, member, access);
                rows.put(name + member.getKind() + row.get(3), row);
            }
        }
        return new ArrayList<>(rows.values());
    }

    /** `equals` and `contains` take any object, but find only one of the right type. */
    private TypeMirror meant(DeclaredType owner, Element method, TypeMirror parameter) {
        List<? extends TypeMirror> arguments = owner.getTypeArguments();
        String name = method.getSimpleName().toString();
        if (!parameter.toString().equals("java.lang.Object")) {
            return parameter;
        }
        if (name.equals("equals")) {
            return owner;
        }
        if (arguments.isEmpty() || !collections.containsKey(kindOf(owner))) {
            return parameter;
        }
        return arguments.get(name.equals("containsValue") ? arguments.size() - 1 : 0);
    }

    /** A name, a type, its traits, and the types of its parameters. A method's own type variables are erased. */
    private List<Object> memberRow(DeclaredType owner, Element member, Access access) {
        TypeMirror type = types.asMemberOf(owner, member);
        List<Integer> parameters = new ArrayList<>();
        if (member instanceof ExecutableElement) {
            boolean isGeneric = !((ExecutableElement)member).getTypeParameters().isEmpty();
            ExecutableType signature = (ExecutableType)(isGeneric ? types.erasure(type) : type);
            signature.getParameterTypes().forEach(parameter -> parameters.add(number(meant(owner, member, parameter))));
            type = member.getKind() == ElementKind.CONSTRUCTOR ? owner : signature.getReturnType();
        }
        List<String> traits = new ArrayList<>(List.of(member.getKind().isField() ? "field" : "method"));
        traits.addAll(member.getModifiers().contains(Modifier.STATIC) ? List.of("static") : List.of());
        traits.addAll(member.getModifiers().contains(Modifier.FINAL) ? List.of("final") : List.of());
        traits.addAll(access.isStandard(member) ? List.of("standard") : List.of());
        return List.of(member.getSimpleName(), number(type), String.join(" ", traits), parameters);
    }
}
