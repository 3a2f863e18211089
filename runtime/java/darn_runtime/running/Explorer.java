package darn_runtime.running;

import darn_runtime.classes.Purpose;
import darn_runtime.compiling.Variant;
import darn_runtime.wire.Json;
import darn_runtime.wire.Value;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.EmptyStackException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.Set;

/** Answers `explore`: tests are run with one constant changed, and the patches are compared by what is asserted on. */
public final class Explorer {
    private static final int MOST_INPUTS = 150;
    private static final int MOST_TRIES = 4 * MOST_INPUTS;
    private static final long MOST_MS = 2000;
    private static final long RUN_MS = 1000;
    private static final double PATIENCE = 3;
    private static final int MOST_CHARACTERS = 2000;
    private static final List<Class<?>> CRASHES =
        List.of(NullPointerException.class, IndexOutOfBoundsException.class, ArithmeticException.class,
                ClassCastException.class, NegativeArraySizeException.class, NoSuchElementException.class,
                EmptyStackException.class, ConcurrentModificationException.class, StackOverflowError.class);

    private final Judge judge;
    private final List<Variant> variants;
    private final List<String> inputs = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();
    private final List<List<Object>> answers = new ArrayList<>();

    public Explorer(Judge judge, List<Variant> variants) {
        this.judge = judge;
        this.variants = variants;
        variants.forEach(variant -> answers.add(new ArrayList<>()));
    }

    /** The constants are counted with a patch, since a failing test does not come to them all without one. */
    public Map<String, Object> explore(Value request) throws InterruptedException {
        long deadline = System.currentTimeMillis() + MOST_MS;
        Random chance = new Random(request.get("seed").whole());
        List<Value> indexes = request.get("tests").items();
        int[] constants = new int[indexes.size()];
        for (int i = 0; i < MOST_TRIES && inputs.size() < MOST_INPUTS && System.currentTimeMillis() < deadline; i++) {
            int position = i % indexes.size();
            Known test = judge.tests.get(indexes.get(position).index());
            if (i < indexes.size()) {
                Variation counting = new Variation(0, 0);
                answer(test, variants.get(1), counting);
                constants[position] = counting.constants;
            }
            if (constants[position] > 0) {
                probe(test, 1 + chance.nextInt(constants[position]), chance.nextLong());
            }
        }
        return Json.object("inputs", inputs, "answers", answers);
    }

    private void probe(Known test, int due, long seed) throws InterruptedException {
        Variation first = new Variation(due, seed);
        List<Object> leader = answer(test, variants.get(1), first);
        if (first.change == null || first.isIdle || !seen.add(test.key + due + first.change)) {
            return;
        }
        List<List<Object>> row = new ArrayList<>();
        for (Variant variant : variants) {
            row.add(variant.number == 1 ? leader : answer(test, variant, new Variation(due, seed)));
        }
        if (judge.rig.isSpent()) {
            return;
        }
        inputs.add(test.name + ", with " + first.change);
        for (int i = 0; i < row.size(); i++) {
            answers.get(i).add(row.get(i));
        }
    }

    /** Its text, and whether it is a mishap. */
    private List<Object> answer(Known test, Variant variant, Variation variation) throws InterruptedException {
        if (variant.classes == null || judge.rig.isSpent()) {
            return List.of("no answer", true);
        }
        Job job = new Job(judge.rig, 1);
        job.add(test, judge.allowedSteps(test, PATIENCE), RUN_MS);
        Ending ending = job.run(variant, Purpose.EXPLORING, variation).get(0);
        if (ending.status.isStuck()) {
            return List.of("does not end", true);
        }
        String text = variation.assertions.isEmpty() ? "" : "asserts on " + String.join(" ", variation.assertions);
        if (ending.cause != null) {
            text += (text.isEmpty() ? "throws " : ", then throws ") + ending.cause.getClass().getSimpleName();
        }
        if (text.length() > MOST_CHARACTERS) {
            text = text.substring(0, MOST_CHARACTERS) + "... #" + Integer.toHexString(text.hashCode());
        }
        return List.of(text.isEmpty() ? "passes" : text,
                       CRASHES.stream().anyMatch(type -> type.isInstance(ending.cause)));
    }
}
