package dev.headroom.hprof;

import dev.headroom.hprof.HprofClass.Field;
import java.util.ArrayList;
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
final class IgnoredReferences {
    final List<ReferenceMatcher> matchers = AndroidReferenceMatchers.Companion.getAppDefaults().stream()
            .filter(IgnoredReferenceMatcher.class::isInstance)
            .toList();

    private final Map<String, Set<String>> classesByField = new HashMap<>();
    private final Set<String> threads = new HashSet<>();

    IgnoredReferences() {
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

    /** The fields by which an instance holds other objects. ART's link from an object to its class is not one. */
    List<Field> strongFields(HprofClass type) {
        List<Field> strong = new ArrayList<>();
        for (Field field : type.fields()) {
            Set<String> classes = classesByField.get(field.name());
            if (field.isReference()
                    && !field.owner().equals("java.lang.Object")
                    && (classes == null || !type.isA(classes::contains))) {
                strong.add(field);
            }
        }
        return strong;
    }

    boolean ignoresLocalsOf(String threadName) {
        return threads.contains(threadName);
    }
}
