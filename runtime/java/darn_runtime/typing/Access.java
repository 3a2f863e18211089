package darn_runtime.typing;

import com.sun.source.util.JavacTask;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Which members some class of a source may use. */
final class Access {
    private final Elements elements;
    private final Types types;
    private final List<TypeElement> classes;

    Access(JavacTask task, List<TypeElement> classes) {
        elements = task.getElements();
        types = task.getTypes();
        this.classes = classes;
    }

    boolean allows(Element member) {
        Set<Modifier> flags = member.getModifiers();
        Element owner = member.getEnclosingElement();
        if (classes.contains(owner) || flags.contains(Modifier.PUBLIC)) {
            return true;
        }
        if (flags.contains(Modifier.PRIVATE)) {
            return false;
        }
        TypeMirror raw = types.erasure(owner.asType());
        boolean isHeir = classes.stream().anyMatch(own -> types.isSubtype(types.erasure(own.asType()), raw));
        return elements.getPackageOf(owner).equals(elements.getPackageOf(classes.get(0))) ||
            (isHeir && flags.contains(Modifier.PROTECTED));
    }

    /** Whether it belongs to the JDK. */
    boolean isStandard(Element member) {
        return elements.getPackageOf(member).getQualifiedName().toString().matches("javax?\\..*");
    }
}
