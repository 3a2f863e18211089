package darn_runtime.classes;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One method's code, to which instructions can be added. They must leave the stack and the locals as they found them,
 * and must not jump, so that the verifier's frames only have to be moved.
 */
final class Code {
    private static final int START = 8;
    private static final int MOST_BYTES = 0xFFFF;
    private static final int EXTRA_STACK = 2;
    private static final byte[] NOTHING = {};

    /** An instruction, and what is written in front of it, in its place and behind it. */
    static final class Instruction {
        int offset;
        int length;
        int opcode;
        int line; // that begins here, or 0
        byte[] before = NOTHING;
        byte[] instead;
        byte[] after = NOTHING;
    }

    final List<Instruction> instructions = new ArrayList<>();

    private final ClassFile owner;
    private final ByteBuffer body;
    private final int length;
    private final int attributes;
    /** By old offset: where what is in front of the instruction now begins, and where it does itself. */
    private int[] entrances;
    private int[] positions;

    Code(ClassFile owner, byte[] attribute) {
        this.owner = owner;
        body = ByteBuffer.wrap(attribute);
        length = body.getInt(START - 4);
        attributes = START + length + 2 + 8 * body.getChar(START + length);
        int[] lines = lines();
        for (int offset = 0; offset < length;) {
            Instruction each = new Instruction();
            each.offset = offset;
            each.opcode = attribute[START + offset] & 0xFF;
            each.length = lengthAt(each.opcode, offset);
            each.line = lines[offset];
            instructions.add(each);
            offset += each.length;
        }
    }

    /** The entry of the constant pool that it names. */
    int entry(Instruction each) {
        int at = START + each.offset + 1;
        return each.opcode == Opcodes.LDC ? body.get(at) & 0xFF : body.getChar(at);
    }

    boolean jumpsBack(Instruction each) {
        return (Opcodes.isShortJump(each.opcode) || Opcodes.isLongJump(each.opcode)) && target(each) <= each.offset;
    }

    /** The attribute's new body; null if the code or one of its jumps has become too long. */
    byte[] write() {
        layOut();
        if (entrances[length] > MOST_BYTES) {
            return null;
        }
        Bytes out = new Bytes().u2(body.getChar(0) + EXTRA_STACK).u2(body.getChar(2)).u4(entrances[length]);
        for (Instruction each : instructions) {
            if (!writeInstruction(each, out.add(each.before))) {
                return null;
            }
            out.add(each.after);
        }
        out.u2(body.getChar(START + length));
        for (int at = START + length + 2; at < attributes; at += 8) {
            out.u2(entrances[body.getChar(at)]).u2(entrances[body.getChar(at + 2)]);
            out.u2(entrances[body.getChar(at + 4)]).u2(body.getChar(at + 6));
        }
        writeAttributes(out);
        return out.toArray();
    }

    private List<Integer> attributesNamed(String name) {
        List<Integer> found = new ArrayList<>();
        for (int i = 0, at = attributes + 2; i < body.getChar(attributes); i++, at += 6 + body.getInt(at + 2)) {
            if (owner.text(body.getChar(at)).equals(name)) {
                found.add(at);
            }
        }
        return found;
    }

    private int[] lines() {
        int[] lines = new int[length];
        for (int table : attributesNamed("LineNumberTable")) {
            for (int i = 0, at = table + 8; i < body.getChar(table + 6); i++, at += 4) {
                lines[body.getChar(at)] = body.getChar(at + 2);
            }
        }
        return lines;
    }

    /** A switch's table begins at a multiple of four. */
    private static int padding(int offset) {
        return 3 - offset % 4;
    }

    private int lengthAt(int opcode, int offset) {
        if (opcode == Opcodes.WIDE) {
            return (body.get(START + offset + 1) & 0xFF) == Opcodes.IINC ? 6 : 4;
        }
        int head = 1 + padding(offset);
        int table = START + offset + head;
        if (opcode == Opcodes.TABLESWITCH) {
            return head + 12 + 4 * (body.getInt(table + 8) - body.getInt(table + 4) + 1);
        }
        return opcode == Opcodes.LOOKUPSWITCH ? head + 8 + 8 * body.getInt(table + 4) : Opcodes.length(opcode);
    }

    private int target(Instruction jump) {
        int at = START + jump.offset + 1;
        return jump.offset + (Opcodes.isLongJump(jump.opcode) ? body.getInt(at) : body.getShort(at));
    }

    private void layOut() {
        entrances = new int[length + 1];
        positions = new int[length + 1];
        int at = 0;
        for (Instruction each : instructions) {
            entrances[each.offset] = at;
            at += each.before.length;
            positions[each.offset] = at;
            at += Opcodes.isSwitch(each.opcode) ? padding(at) - padding(each.offset) : 0;
            at += (each.instead == null ? each.length : each.instead.length) + each.after.length;
        }
        entrances[length] = at;
    }

    private boolean writeInstruction(Instruction each, Bytes out) {
        if (each.instead != null) {
            out.add(each.instead);
        } else if (Opcodes.isSwitch(each.opcode)) {
            writeSwitch(each, out);
        } else if (Opcodes.isLongJump(each.opcode)) {
            out.u1(each.opcode).u4(entrances[target(each)] - positions[each.offset]);
        } else if (Opcodes.isShortJump(each.opcode)) {
            int distance = entrances[target(each)] - positions[each.offset];
            out.u1(each.opcode).u2(distance);
            return distance == (short)distance;
        } else {
            out.add(body.array(), START + each.offset, START + each.offset + each.length);
        }
        return true;
    }

    private void writeSwitch(Instruction each, Bytes out) {
        int position = positions[each.offset];
        out.u1(each.opcode).add(new byte[padding(position)]);
        int table = START + each.offset + 1 + padding(each.offset);
        for (int word = 0; table + 4 * word < START + each.offset + each.length; word++) {
            int value = body.getInt(table + 4 * word);
            boolean isTarget = word == 0 || (word >= 3 && (each.opcode == Opcodes.TABLESWITCH || word % 2 == 1));
            out.u4(isTarget ? entrances[each.offset + value] - position : value);
        }
    }

    /** The others serve only debuggers. */
    private void writeAttributes(Bytes out) {
        List<Integer> lineTables = attributesNamed("LineNumberTable");
        List<Integer> frameTables = attributesNamed("StackMapTable");
        out.u2(lineTables.size() + frameTables.size());
        for (int table : lineTables) {
            out.add(body.array(), table, table + 8);
            for (int i = 0, at = table + 8; i < body.getChar(table + 6); i++, at += 4) {
                out.u2(entrances[body.getChar(at)]).u2(body.getChar(at + 2));
            }
        }
        for (int table : frameTables) {
            byte[] frames = new Frames(body.duplicate().position(table + 6), entrances, positions).moved();
            out.u2(body.getChar(table)).u4(frames.length).add(frames);
        }
    }
}
