package dev.headroom.shark;

import dev.headroom.heap.HeapClass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shark.HeapGraph;
import shark.LibraryLeakReferenceMatcher;
import shark.ReferenceMatcher;
import shark.ReferencePattern.InstanceFieldPattern;
import shark.ReferencePattern.JavaLocalPattern;
import shark.ReferencePattern.NativeGlobalVariablePattern;
import shark.ReferencePattern.StaticFieldPattern;

/** Looks up what Shark knows of a reference on this device: that it is to be ignored, or is a library's leak. */
final class ReferencePatterns {
    private final Map<List<String>, ReferenceMatcher> instanceFields = new HashMap<>();
    private final Map<List<String>, ReferenceMatcher> staticFields = new HashMap<>();
    private final Map<String, ReferenceMatcher> threads = new HashMap<>();
    private final Map<String, ReferenceMatcher> nativeGlobals = new HashMap<>();

    ReferencePatterns(List<ReferenceMatcher> matchers, HeapGraph graph) {
        for (ReferenceMatcher matcher : matchers) {
            if (!(matcher instanceof LibraryLeakReferenceMatcher known)
                    || known.getPatternApplies().invoke(graph)) {
                add(matcher);
            }
        }
    }

    private void add(ReferenceMatcher matcher) {
        if (matcher.getPattern() instanceof InstanceFieldPattern field) {
            instanceFields.put(List.of(field.getClassName(), field.getFieldName()), matcher);
        } else if (matcher.getPattern() instanceof StaticFieldPattern field) {
            staticFields.put(List.of(field.getClassName(), field.getFieldName()), matcher);
        } else if (matcher.getPattern() instanceof JavaLocalPattern local) {
            threads.put(local.getThreadName(), matcher);
        } else if (matcher.getPattern() instanceof NativeGlobalVariablePattern global) {
            nativeGlobals.put(global.getClassName(), matcher);
        }
    }

    /** A pattern may name any class of the instance's, whichever declares the field. The most specific one counts. */
    @Nullable
    ReferenceMatcher instanceField(HeapClass type, String field) {
        ReferenceMatcher found = null;
        for (HeapClass named = type; named != null && found == null; named = named.superclass()) {
            found = instanceFields.get(List.of(named.name, field));
        }
        return found;
    }

    @Nullable
    ReferenceMatcher staticField(HeapClass type, String field) {
        return staticFields.get(List.of(type.name, field));
    }

    @Nullable
    ReferenceMatcher localsOf(String threadName) {
        return threads.get(threadName);
    }

    @Nullable
    ReferenceMatcher nativeGlobal(HeapClass type) {
        return nativeGlobals.get(type.name);
    }
}
