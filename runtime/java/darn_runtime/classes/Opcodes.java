package darn_runtime.classes;

/** The instructions that are looked at or written, from chapter 6 of the JVM's specification. */
final class Opcodes {
    static final int ICONST_M1 = 0x02;
    static final int ICONST_0 = 0x03;
    static final int ICONST_1 = 0x04;
    static final int ICONST_5 = 0x08;
    static final int LCONST_1 = 0x0a;
    static final int FCONST_2 = 0x0d;
    static final int DCONST_1 = 0x0f;
    static final int BIPUSH = 0x10;
    static final int SIPUSH = 0x11;
    static final int LDC = 0x12;
    static final int LDC2_W = 0x14;
    static final int DUP = 0x59;
    static final int DUP2 = 0x5c;
    static final int IINC = 0x84;
    static final int IFEQ = 0x99;
    static final int JSR = 0xa8;
    static final int TABLESWITCH = 0xaa;
    static final int LOOKUPSWITCH = 0xab;
    static final int INVOKEVIRTUAL = 0xb6;
    static final int INVOKESTATIC = 0xb8;
    static final int NEW = 0xbb;
    static final int NEWARRAY = 0xbc;
    static final int ANEWARRAY = 0xbd;
    static final int WIDE = 0xc4;
    static final int IFNULL = 0xc6;
    static final int IFNONNULL = 0xc7;
    static final int GOTO_W = 0xc8;
    static final int JSR_W = 0xc9;

    /** The length of each instruction, sixteen to a row; 0 where it varies. */
    private static final String LENGTHS =
        String.join("", "1111111111111111", "2323322222111111", "1111111111111111", "1111112222211111",
                    "1111111111111111", "1111111111111111", "1111111111111111", "1111111111111111", "1111311111111111",
                    "1111111113333333", "3333333332001111", "1133333335532311", "3311043355");

    private Opcodes() {
    }

    static int length(int opcode) {
        return LENGTHS.charAt(opcode) - '0';
    }

    static boolean isShortJump(int opcode) {
        return (opcode >= IFEQ && opcode <= JSR) || opcode == IFNULL || opcode == IFNONNULL;
    }

    static boolean isLongJump(int opcode) {
        return opcode == GOTO_W || opcode == JSR_W;
    }

    static boolean isSwitch(int opcode) {
        return opcode == TABLESWITCH || opcode == LOOKUPSWITCH;
    }
}
