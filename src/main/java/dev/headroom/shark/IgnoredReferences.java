package dev.headroom.shark;

import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import dev.headroom.heap.ReferenceRules;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import shark.AndroidReferenceMatchers;
import shark.IgnoredReferenceMatcher;
import shark.ReferenceMatcher;
import shark.ReferencePattern.InstanceFieldPattern;
import shark.ReferencePattern.JavaLocalPattern;

/** The references that keep nothing alive in Shark's eyes: weak ones, finalizer lists, some threads' locals. */
public final class IgnoredReferences implements ReferenceRules {
    final List<ReferenceMatcher> matchers = AndroidReferenceMatchers.Companion.getAppDefaults().stream()
            .filter(IgnoredReferenceMatcher.class::isInstance)
            .toList();

    private final Map<String, Set<String>> classesByField = new HashMap<>();
    private final Set<String> threads = new HashSet<>();

    public IgnoredReferences() {
        for (ReferenceMatcher matcher : matchers) {
            if (matcher.getPattern() instanceof InstanceFieldPattern field) {
                classesByField
                        .computeIfAbsent(field.getFieldName(), name -> new HashSet<>())
                        .add(field.getClassName());
            } else if (matcher.getPattern() instanceof JavaLocalPattern local) {
                threads.add(local.getThreadName());
            }
        }
    }

    /** ART dumps an object's link to its class as a field of {@code Object}, and Shark does not follow it. */
    @Override
    public boolean isStrong(HeapClass type, Heap.FieldName field) {
        Set<String> ignoredIn = classesByField.get(field.name());
        return !field.owner().equals("java.lang.Object") && (ignoredIn == null || !type.isA(ignoredIn::contains));
    }

    @Override
    public boolean ignoresLocalsOf(String threadName) {
        return threads.contains(threadName);
    }
}
