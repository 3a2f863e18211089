package darn_runtime.running;

import darn_runtime.classes.Places;

/**
 * What the project's classes call, once they are instrumented or woven. Nothing is locked: a lost count is harmless.
 */
public final class Hooks {
    /** Routines that share a mark only cost each other a class loader. */
    static final int SITE_MARKS = 1 << 16;
    static final boolean[] HITS = new boolean[Places.MOST];
    static final boolean[] ASKED = new boolean[SITE_MARKS];

    static int chosen;
    static int fuel;
    static int assertions;
    static Variation variation = new Variation(0, 0);

    private Hooks() {
    }

    public static int variant(int site) {
        ASKED[site & (SITE_MARKS - 1)] = true;
        return chosen;
    }

    /** At each call, and at each turn of a loop. */
    public static void tick() {
        if (--fuel < 0) {
            Meter.refill();
        }
    }

    public static void hit(int high, int low) {
        HITS[high << 15 | low] = true;
    }

    public static void exit(int status) {
        Meter.exit(status);
    }

    public static void exit(Object runtime, int status) {
        Meter.exit(status);
    }

    public static void asserted() {
        assertions++;
    }

    /** An assertion's arguments come last first, and then the call of `seen`. */
    public static void see(Object value) {
        variation.see(value);
    }

    public static void see(boolean value) {
        variation.see(value);
    }

    public static void see(char value) {
        variation.see(value);
    }

    public static void see(int value) {
        variation.see(value);
    }

    public static void see(long value) {
        variation.see(value);
    }

    public static void see(float value) {
        variation.see(value);
    }

    public static void see(double value) {
        variation.see(value);
    }

    public static void seen() {
        variation.endAssertion();
    }

    /** For a 0 or a 1, which may be a truth value. */
    public static int flip(int value) {
        return variation.isDue() ? variation.note(value, 1 - value) : value;
    }

    public static int vary(int value) {
        return variation.isDue() ? variation.note(value, (int)variation.near(value)) : value;
    }

    public static long vary(long value) {
        return variation.isDue() ? variation.note(value, variation.near(value)) : value;
    }

    public static float vary(float value) {
        return variation.isDue() ? variation.note(value, (float)variation.near((double)value)) : value;
    }

    public static double vary(double value) {
        return variation.isDue() ? variation.note(value, variation.near(value)) : value;
    }

    public static String vary(String value) {
        return variation.isDue() ? variation.note(value, variation.near(value)) : value;
    }
}
