package darn_runtime.adapters;

import darn_runtime.frameworks.Framework;
import darn_runtime.frameworks.Launch;
import darn_runtime.frameworks.Observer;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runner.notification.StoppedByUserException;

/** JUnit 3 and 4. A key is a class and a position among its tests, since a parameter's name may hold an address. */
public final class Junit4 implements Framework {
    private final Launch launch;
    /** A runner is dear to make. A plain one keeps no object from run to run, so it serves again in the same loader. */
    private final Map<List<String>, Selection> selections = new HashMap<>();
    private ClassLoader selectionLoader;

    private static final class Selection {
        Runner runner;
        /** The keys of each test: two parameters may have one name. */
        final Map<Description, List<String>> keys = new LinkedHashMap<>();
    }

    public Junit4(Launch launch) {
        this.launch = launch;
    }

    @Override
    public List<List<String>> discover(ClassLoader loader) throws ClassNotFoundException {
        List<List<String>> groups = new ArrayList<>();
        for (String name : launch.classes()) {
            Class<?> type = Class.forName(name, false, loader);
            if (launch.namesClasses() || holdsTests(type)) {
                List<String> keys = new ArrayList<>();
                leaves(Request.aClass(type).getRunner().getDescription())
                    .forEach(leaf -> keys.add(name + "#" + keys.size()));
                groups.add(keys);
            }
        }
        groups.removeIf(List::isEmpty);
        return groups;
    }

    @Override
    public void run(ClassLoader loader, List<String> keys, boolean splits, Observer observer) throws Exception {
        if (loader != selectionLoader) {
            selections.clear();
            selectionLoader = loader;
        }
        Selection selection = selections.containsKey(keys) ? selections.get(keys) : select(loader, keys);
        if (selection.runner.getClass().getSimpleName().matches("JUnit4|BlockJUnit4ClassRunner")) {
            selections.put(keys, selection);
        }
        RunNotifier notifier = new RunNotifier();
        Listener listener = new Listener(selection, observer, notifier);
        notifier.addListener(listener);
        try {
            selection.runner.run(notifier);
        } catch (StoppedByUserException asWanted) {
            return;
        }
        listener.finishTheRest();
    }

    private static boolean holdsTests(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers()) || type.getEnclosingClass() != null) {
            return false;
        }
        for (Method method : type.getMethods()) {
            if (method.isAnnotationPresent(Test.class)) {
                return true;
            }
        }
        return type.isAnnotationPresent(RunWith.class) || junit.framework.Test.class.isAssignableFrom(type);
    }

    private static List<Description> leaves(Description description) {
        List<Description> leaves = new ArrayList<>(description.isTest() ? List.of(description) : List.of());
        description.getChildren().forEach(child -> leaves.addAll(leaves(child)));
        return leaves;
    }

    private static Selection select(ClassLoader loader, List<String> keys)
        throws ClassNotFoundException, NoTestsRemainException {
        String name = keys.get(0).split("#")[0];
        Selection selection = new Selection();
        selection.runner = Request.aClass(Class.forName(name, false, loader)).getRunner();
        List<Description> leaves = leaves(selection.runner.getDescription());
        for (String key : keys) {
            int position = Integer.parseInt(key.substring(name.length() + 1));
            if (position < leaves.size()) {
                selection.keys.computeIfAbsent(leaves.get(position), leaf -> new ArrayList<>()).add(key);
            }
        }
        new Filter() {
            @Override
            public boolean shouldRun(Description description) {
                return leaves(description).stream().anyMatch(selection.keys::containsKey);
            }

            @Override
            public String describe() {
                return "the tests that darn wants";
            }
        }.apply(selection.runner);
        return selection;
    }

    private static final class Listener extends RunListener {
        private final Map<Description, Deque<String>> waiting = new LinkedHashMap<>();
        private final Observer observer;
        private final RunNotifier notifier;
        private Throwable failure;
        private boolean isSkipped;
        private Throwable classFailure;

        Listener(Selection selection, Observer observer, RunNotifier notifier) {
            selection.keys.forEach((test, keys) -> waiting.put(test, new ArrayDeque<>(keys)));
            this.observer = observer;
            this.notifier = notifier;
        }

        @Override
        public void testStarted(Description test) {
            failure = null;
            isSkipped = false;
            if (isWanted(test)) {
                observer.started(waiting.get(test).peek());
            }
        }

        @Override
        public void testFailure(Failure what) {
            failure = failure == null ? what.getException() : failure;
            classFailure = what.getDescription().isTest() ? classFailure : what.getException();
        }

        @Override
        public void testAssumptionFailure(Failure what) {
            isSkipped = true;
        }

        @Override
        public void testIgnored(Description test) {
            finish(test, null, true);
        }

        @Override
        public void testFinished(Description test) {
            finish(test, failure, isSkipped);
        }

        /** Their class could not be set up, or its assumptions do not hold. */
        void finishTheRest() {
            for (Description test : waiting.keySet()) {
                while (isWanted(test)) {
                    finish(test, classFailure, true);
                }
            }
        }

        private boolean isWanted(Description test) {
            return waiting.containsKey(test) && !waiting.get(test).isEmpty();
        }

        private void finish(Description test, Throwable thrown, boolean wasSkipped) {
            if (isWanted(test)) {
                String name = test.getClassName() + (test.getMethodName() == null ? "" : "." + test.getMethodName());
                observer.finished(waiting.get(test).poll(), name, thrown, wasSkipped);
            }
            if (observer.isOver()) {
                notifier.pleaseStop();
            }
        }
    }
}
