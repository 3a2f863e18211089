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
    /** For each input: whether the unpatched code crashes on it just as it does in a failing test. */
    private final List<Boolean> relapses = new ArrayList<>();
    private final Set<String> crashSites = new HashSet<>();
    private final Set<String> seen = new HashSet<>();
    private final List<List<Object>> answers = new ArrayList<>();

    private static final class Answer {
        final String text;
        final boolean isMishap;
        final String crashSite;

        Answer(String text, boolean isMishap, String crashSite) {
            this.text = text;
            this.isMishap = isMishap;
            this.crashSite = crashSite;
        }
    }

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
                if (test.fails && test.steps > 0) {
                    crashSites.add(answer(test, variants.get(0), new Variation(0, 0)).crashSite);
                }
            }
            if (constants[position] > 0) {
                probe(test, 1 + chance.nextInt(constants[position]), chance.nextLong());
            }
        }
        return Json.object("inputs", inputs, "answers", answers, "relapses", relapses);
    }

    private void probe(Known test, int due, long seed) throws InterruptedException {
        Variation first = new Variation(due, seed);
        Answer leader = answer(test, variants.get(1), first);
        if (first.change == null || first.isIdle || !seen.add(test.key + due + first.change)) {
            return;
        }
        List<Answer> row = new ArrayList<>();
        for (Variant variant : variants) {
            row.add(variant.number == 1 ? leader : answer(test, variant, new Variation(due, seed)));
        }
        if (judge.rig.isSpent()) {
            return;
        }
        inputs.add(test.name + ", with " + first.change);
        relapses.add(row.get(0).crashSite != null && crashSites.contains(row.get(0).crashSite));
        for (int i = 0; i < row.size(); i++) {
            answers.get(i).add(List.of(row.get(i).text, row.get(i).isMishap));
        }
    }

    private Answer answer(Known test, Variant variant, Variation variation) throws InterruptedException {
        if (variant.classes == null || judge.rig.isSpent()) {
            return new Answer("no answer", true, null);
        }
        Job job = new Job(judge.rig, 1);
        job.add(test, judge.allowedSteps(test, PATIENCE), RUN_MS);
        Ending ending = job.run(variant, Purpose.EXPLORING, variation).get(0);
        if (ending.status.isStuck()) {
            return new Answer("does not end", true, null);
        }
        String text = variation.assertions.isEmpty() ? "" : "asserts on " + String.join(" ", variation.assertions);
        if (ending.cause != null) {
            text += (text.isEmpty() ? "throws " : ", then throws ") + ending.cause.getClass().getSimpleName();
        }
        if (text.length() > MOST_CHARACTERS) {
            text = text.substring(0, MOST_CHARACTERS) + "... #" + Integer.toHexString(text.hashCode());
        }
        boolean isMishap = CRASHES.stream().anyMatch(type -> type.isInstance(ending.cause));
        return new Answer(text.isEmpty() ? "passes" : text, isMishap, ending.crashSite());
    }
}
