package dev.headroom.shark;

import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.HeapClass;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shark.AndroidBuildMirror;
import shark.AndroidReferenceMatchers;
import shark.GraphContext;
import shark.HeapGraph;
import shark.LibraryLeakReferenceMatcher;
import shark.ReferenceMatcher;
import shark.ReferencePattern;

/** LeakCanary's list of the leaks in one build of Android and in libraries, for a heap that Shark cannot read. */
public final class LibraryLeaks {
    /** Both as LeakCanary prints them. */
    public record Known(String pattern, String description) {}

    /** By the field's name, and then by its class's. */
    private final Map<String, Map<String, Known>> instanceFields = new HashMap<>();

    private final Map<String, Map<String, Known>> staticFields = new HashMap<>();
    private final Map<String, Known> nativeGlobals = new HashMap<>();

    public LibraryLeaks(AndroidBuild build) {
        HeapGraph graph = graphThatKnowsOnly(build);
        for (ReferenceMatcher matcher : AndroidReferenceMatchers.Companion.getAppDefaults()) {
            if (matcher instanceof LibraryLeakReferenceMatcher leak
                    && leak.getPatternApplies().invoke(graph)) {
                add(leak.getPattern(), new Known(leak.getPattern().toString(), leak.getDescription()));
            }
        }
    }

    /** The leak that this field of the class, or of an instance of it, is known for. */
    public @Nullable Known ofField(HeapClass holder, String fieldName, boolean isStatic) {
        Map<String, Known> byClass = (isStatic ? staticFields : instanceFields).get(fieldName);
        for (HeapClass type = holder; byClass != null && type != null; type = isStatic ? null : type.superclass()) {
            Known known = byClass.get(type.name);
            if (known != null) {
                return known;
            }
        }
        return null;
    }

    /** The leak that native code is known for, where it holds an instance of the class. */
    public @Nullable Known ofNativeGlobal(HeapClass held) {
        return nativeGlobals.get(held.name);
    }

    private void add(ReferencePattern pattern, Known known) {
        if (pattern instanceof ReferencePattern.InstanceFieldPattern field) {
            instanceFields
                    .computeIfAbsent(field.getFieldName(), name -> new HashMap<>())
                    .put(field.getClassName(), known);
        } else if (pattern instanceof ReferencePattern.StaticFieldPattern field) {
            staticFields
                    .computeIfAbsent(field.getFieldName(), name -> new HashMap<>())
                    .put(field.getClassName(), known);
        } else if (pattern instanceof ReferencePattern.NativeGlobalVariablePattern global) {
            nativeGlobals.put(global.getClassName(), known);
        }
    }

    /** A pattern asks a graph for nothing but its context, in which Shark keeps the build once it has read it. */
    private static HeapGraph graphThatKnowsOnly(AndroidBuild build) {
        var context = new GraphContext();
        context.set(
                AndroidBuildMirror.class.getName(),
                new AndroidBuildMirror(build.manufacturer(), build.apiLevel(), build.id()));
        return (HeapGraph) Proxy.newProxyInstance(
                HeapGraph.class.getClassLoader(), new Class<?>[] {HeapGraph.class}, (graph, method, none) -> context);
    }
}
