package darn_runtime.classes;

import darn_runtime.classes.Code.Instruction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/** Puts the calls of {@link darn_runtime.running.Hooks} into a class of the project. */
final class Instrumenter {
    private static final String HOOKS = "darn_runtime/running/Hooks";
    private static final String ANY = "Ljava/lang/Object;";
    private static final int HALF_A_PLACE = 15;
    private static final Set<String> COMPARISONS =
        Set.of("assertEquals", "assertNotEquals", "assertArrayEquals", "assertIterableEquals", "assertLinesMatch",
               "assertTrue", "assertFalse", "assertNull", "assertNotNull", "assertSame", "assertNotSame", "assertThat");

    private final ClassFile file;
    private final boolean isTest;
    private final Purpose purpose;
    private final IntUnaryOperator places;

    /** `places` numbers a line of its source, or gives -1 for one that needs no probe. */
    Instrumenter(ClassFile file, boolean isTest, Purpose purpose, IntUnaryOperator places) {
        this.file = file;
        this.isTest = isTest;
        this.purpose = purpose;
        this.places = places;
    }

    byte[] instrumented() {
        return file.rewritten(attribute -> {
            byte[] body = rewrite(attribute, purpose);
            body = body == null ? rewrite(attribute, Purpose.JUDGING) : body;
            return body == null ? attribute : body;
        });
    }

    private byte[] rewrite(byte[] attribute, Purpose wanted) {
        Code code = new Code(file, attribute);
        for (int i = 0; i < code.instructions.size(); i++) {
            Instruction each = code.instructions.get(i);
            int place = wanted == Purpose.SURVEYING && !isTest && each.line > 0 ? places.applyAsInt(each.line) : -1;
            if (place >= 0) {
                Bytes number = new Bytes().u1(Opcodes.SIPUSH).u2(place >> HALF_A_PLACE);
                number.u1(Opcodes.SIPUSH).u2(place % (1 << HALF_A_PLACE));
                each.before = call(number, "hit", "(II)V").toArray();
            }
            if (i == 0 || code.jumpsBack(each)) {
                each.before = call(new Bytes().add(each.before), "tick", "()V").toArray();
            }
            if (each.opcode == Opcodes.INVOKESTATIC || each.opcode == Opcodes.INVOKEVIRTUAL) {
                rewriteCall(each, code.entry(each), wanted);
            } else if (isTest && wanted == Purpose.EXPLORING) {
                varyConstant(code, i);
            }
        }
        return code.write();
    }

    private Bytes call(Bytes out, String hook, String descriptor) {
        return out.u1(Opcodes.INVOKESTATIC).u2(file.method(HOOKS, hook, descriptor));
    }

    private void rewriteCall(Instruction each, int entry, Purpose wanted) {
        String name = file.name(entry);
        if (name.equals("exit") && file.owner(entry).equals("java/lang/System")) {
            each.instead = call(new Bytes(), "exit", "(I)V").toArray();
        } else if ((name.equals("exit") || name.equals("halt")) && file.owner(entry).equals("java/lang/Runtime")) {
            each.instead = call(new Bytes(), "exit", "(" + ANY + "I)V").toArray();
        } else if (!isTest || each.opcode != Opcodes.INVOKESTATIC || !name.startsWith("assert")) {
            return;
        } else if (wanted != Purpose.EXPLORING) {
            each.after = call(new Bytes(), "asserted", "()V").toArray();
        } else if (COMPARISONS.contains(name)) {
            observe(each, file.descriptor(entry));
        }
    }

    /** An assertion gives way to a look at its arguments. One that begins a chain, as AssertJ's do, has to stay. */
    private void observe(Instruction each, String descriptor) {
        List<String> parameters = parameters(descriptor);
        if (descriptor.endsWith(")V")) {
            Bytes looks = new Bytes();
            for (int i = parameters.size() - 1; i >= 0; i--) {
                call(looks, "see", "(" + parameters.get(i) + ")V");
            }
            each.instead = call(looks, "seen", "()V").toArray();
        } else if (parameters.size() == 1) {
            Bytes look = new Bytes().add(each.before).u1("JD".contains(parameters.get(0)) ? Opcodes.DUP2 : Opcodes.DUP);
            each.before = call(call(look, "see", "(" + parameters.get(0) + ")V"), "seen", "()V").toArray();
        }
    }

    /** As the hooks take them. */
    private static List<String> parameters(String descriptor) {
        List<String> parameters = new ArrayList<>();
        for (int at = 1; descriptor.charAt(at) != ')'; at++) {
            char first = descriptor.charAt(at);
            while (descriptor.charAt(at) == '[') {
                at++;
            }
            at = descriptor.charAt(at) == 'L' ? descriptor.indexOf(';', at) : at;
            parameters.add(first == '[' || first == 'L' ? ANY : first == 'B' || first == 'S' ? "I" : "" + first);
        }
        return parameters;
    }

    /** The size and the indexes of an array that is being filled are left alone. */
    private void varyConstant(Code code, int position) {
        Instruction each = code.instructions.get(position);
        String type = constantType(code, each);
        if (type == null) {
            return;
        }
        int next = code.instructions.get(position + 1).opcode;
        boolean isIndex = type.equals("I") && position > 0 &&
                          code.instructions.get(position - 1).opcode == Opcodes.DUP && fillsArray(code, position - 1);
        if (!isIndex && next != Opcodes.NEWARRAY && next != Opcodes.ANEWARRAY) {
            boolean mayBeTruth = each.opcode == Opcodes.ICONST_0 || each.opcode == Opcodes.ICONST_1;
            each.after = call(new Bytes(), mayBeTruth ? "flip" : "vary", "(" + type + ")" + type).toArray();
        }
    }

    /** The other `dup` that comes before an argument is that of a new object. */
    private static boolean fillsArray(Code code, int dup) {
        return dup > 0 && code.instructions.get(dup - 1).opcode != Opcodes.NEW;
    }

    private String constantType(Code code, Instruction each) {
        int opcode = each.opcode;
        if (opcode < Opcodes.ICONST_M1 || opcode > Opcodes.LDC2_W) {
            return null;
        }
        if (opcode <= Opcodes.ICONST_5 || opcode == Opcodes.BIPUSH || opcode == Opcodes.SIPUSH) {
            return "I";
        }
        if (opcode <= Opcodes.DCONST_1) {
            return opcode <= Opcodes.LCONST_1 ? "J" : opcode <= Opcodes.FCONST_2 ? "F" : "D";
        }
        switch (file.tag(code.entry(each))) {
        case ClassFile.INTEGER:
            return "I";
        case ClassFile.LONG:
            return "J";
        case ClassFile.FLOAT:
            return "F";
        case ClassFile.DOUBLE:
            return "D";
        case ClassFile.STRING:
            return "Ljava/lang/String;";
        default:
            return null;
        }
    }
}
