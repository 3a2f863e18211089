package darn_runtime.adapters;

import darn_runtime.frameworks.ConsoleArguments;
import darn_runtime.frameworks.Framework;
import darn_runtime.frameworks.Launch;
import darn_runtime.frameworks.Observer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.platform.engine.Filter;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.discovery.PackageNameFilter;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** JUnit 5, and whatever else runs on its platform. A key is the platform's unique id. */
public final class Platform implements Framework {
    private final Launch launch;
    private final Launcher launcher = LauncherFactory.create();

    public Platform(Launch launch) {
        this.launch = launch;
    }

    @Override
    public List<List<String>> discover(ClassLoader loader) throws ClassNotFoundException {
        LauncherDiscoveryRequestBuilder request = request();
        List<String> classes = launch.console == null ? launch.classes() : launch.console.get("select-class");
        for (String name : classes) {
            Class<?> type = Class.forName(name, false, loader);
            if (launch.console != null || !(type.isAnonymousClass() || type.isLocalClass())) {
                request.selectors(DiscoverySelectors.selectClass(type));
            }
        }
        if (launch.console != null) {
            select(launch.console, request);
        }
        TestPlan plan = launcher.discover(request.build());
        List<List<String>> groups = new ArrayList<>();
        for (TestIdentifier engine : plan.getRoots()) {
            for (TestIdentifier group : plan.getChildren(engine)) {
                List<TestIdentifier> all = new ArrayList<>(List.of(group));
                all.addAll(plan.getDescendants(group));
                all.removeIf(each -> !plan.getChildren(each).isEmpty());
                groups.add(all.stream().map(TestIdentifier::getUniqueId).collect(Collectors.toList()));
            }
        }
        return groups;
    }

    @Override
    public void run(ClassLoader loader, List<String> keys, boolean splits, Observer observer) {
        LauncherDiscoveryRequestBuilder request = request();
        keys.forEach(key -> request.selectors(DiscoverySelectors.selectUniqueId(key)));
        launcher.execute(request.build(), new Listener(keys, splits, observer));
    }

    private LauncherDiscoveryRequestBuilder request() {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (String setting : launch.console == null ? List.<String>of() : launch.console.get("config")) {
            request.configurationParameter(setting.split("=", 2)[0], setting.substring(setting.indexOf('=') + 1));
        }
        return request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
    }

    private void select(ConsoleArguments console, LauncherDiscoveryRequestBuilder request) {
        console.get("select-method").forEach(name -> request.selectors(DiscoverySelectors.selectMethod(name)));
        console.get("select-package").forEach(name -> request.selectors(DiscoverySelectors.selectPackage(name)));
        if (console.scans()) {
            Set<Path> roots = new LinkedHashSet<>(console.scanned());
            if (roots.isEmpty()) {
                launch.classPath.stream().filter(Files::isDirectory).forEach(roots::add);
                roots.addAll(console.classPath());
            }
            request.selectors(DiscoverySelectors.selectClasspathRoots(roots));
        }
        if (console.get("include-classname").isEmpty()) {
            request.filters(ClassNameFilter.includeClassNamePatterns(ClassNameFilter.STANDARD_INCLUDE_PATTERN));
        }
        Map<String, Function<String[], Filter<?>>> filters =
            Map.of("include-classname", ClassNameFilter::includeClassNamePatterns, "exclude-classname",
                   ClassNameFilter::excludeClassNamePatterns, "include-package", PackageNameFilter::includePackageNames,
                   "exclude-package", PackageNameFilter::excludePackageNames, "include-tag", TagFilter::includeTags,
                   "exclude-tag", TagFilter::excludeTags, "include-engine", EngineFilter::includeEngines,
                   "exclude-engine", EngineFilter::excludeEngines);
        filters.forEach((option, filter) -> {
            if (!console.get(option).isEmpty()) {
                request.filters(filter.apply(console.get(option).toArray(new String[0])));
            }
        });
    }

    /** The platform cannot be told to stop, so the rest of a group runs even when the observer has seen enough. */
    private static final class Listener implements TestExecutionListener {
        private final Set<String> waiting;
        private final boolean splits;
        private final Observer observer;
        private final Map<String, TestIdentifier> known = new HashMap<>();
        /** The first failure within a test that is told of as a whole. */
        private Throwable inner;

        Listener(List<String> keys, boolean splits, Observer observer) {
            waiting = new LinkedHashSet<>(keys);
            this.splits = splits;
            this.observer = observer;
        }

        @Override
        public void testPlanExecutionStarted(TestPlan plan) {
            plan.getRoots().forEach(root -> plan.getDescendants(root).forEach(this::dynamicTestRegistered));
        }

        @Override
        public void dynamicTestRegistered(TestIdentifier node) {
            known.put(node.getUniqueId(), node);
            if (splits && node.isTest()) {
                waiting.removeIf(key -> node.getUniqueId().startsWith(key + "/"));
                waiting.add(node.getUniqueId());
            }
        }

        @Override
        public void executionStarted(TestIdentifier node) {
            if (waiting.contains(node.getUniqueId())) {
                inner = null;
                observer.started(node.getUniqueId());
            }
        }

        @Override
        public void executionSkipped(TestIdentifier node, String reason) {
            finish(node, null, true);
        }

        @Override
        public void executionFinished(TestIdentifier node, TestExecutionResult result) {
            boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
            Throwable failure = hasFailed ? result.getThrowable().orElse(new AssertionError()) : null;
            boolean isWanted = waiting.contains(node.getUniqueId());
            inner = inner == null ? failure : inner;
            if (isWanted || result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
                finish(node, isWanted ? inner : failure, result.getStatus() == TestExecutionResult.Status.ABORTED);
            }
        }

        /** With all that is within it and has not run. */
        private void finish(TestIdentifier node, Throwable failure, boolean isSkipped) {
            for (String key : new ArrayList<>(waiting)) {
                if (key.equals(node.getUniqueId()) || key.startsWith(node.getUniqueId() + "/")) {
                    waiting.remove(key);
                    observer.finished(key, nameOf(known.getOrDefault(key, node)), failure, isSkipped);
                }
            }
        }

        private static String nameOf(TestIdentifier node) {
            Object source = node.getSource().orElse(null);
            if (!(source instanceof MethodSource)) {
                return node.getLegacyReportingName();
            }
            String id = node.getUniqueId();
            String turn = id.matches(".*:#\\d+]") ? "[" + id.substring(id.lastIndexOf('#') + 1) : "";
            return ((MethodSource)source).getClassName() + "." + ((MethodSource)source).getMethodName() + turn;
        }
    }
}
