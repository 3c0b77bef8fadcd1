package dev.headroom.shark;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.headroom.heap.AndroidBuild;
import dev.headroom.heap.DepthFirstOrder;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import java.lang.reflect.Proxy;
import java.util.BitSet;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;
import shark.AndroidBuildMirror;
import shark.AndroidReferenceMatchers;
import shark.GcRoot;
import shark.GraphContext;
import shark.HeapGraph;
import shark.LeakTrace;
import shark.ReferenceMatcher;
import shark.internal.ReferenceLocationType;

/** The paths that Shark would find to the leaks of a heap that is no hprof, and that Shark itself cannot be shown. */
public final class ForeignPaths {
    /** Lists the fields of a class or an instance that hold an object, in the order of their names. */
    public interface Fields {
        /** With {@code runtime}, it lists what the runtime holds for the object instead, such as a loader's classes. */
        void list(int holder, boolean runtime, FieldVisitor visitor);

        boolean hasRuntimeReferences(int holder);
    }

    /** Is told of one field after another. A field must always be the same object. */
    public interface FieldVisitor {
        void visit(Heap.FieldName field, int held);
    }

    /**
     * How an object on a path is held.
     *
     * @param holder {@link Heap#NONE} where a root holds it
     * @param name the field, or the root's description. Null for an entry of an array or a collection
     * @param knownLeak LeakCanary's pattern, if this is a leak that is known in Android or a library
     */
    public record Hold(
            int holder,
            @Nullable String name,
            boolean isLocal,
            @Nullable String knownLeak) {}

    /** What is worked out once for each class. A field's link is null if it is to be ignored. */
    private record ClassLinks(
            Link.@Nullable Lister shortcuts, IdentityHashMap<Heap.FieldName, @Nullable Link> byField) {}

    private final Heap heap;
    private final Fields fields;
    private final ReferencePatterns patterns;
    private final Shortcuts shortcuts;
    private final @Nullable ClassLinks[] linksByClass;
    private final IntObjectHashMap<Hold> holds = new IntObjectHashMap<>();

    /** The build decides which leaks are known. */
    public ForeignPaths(Heap heap, Fields fields, AndroidBuild build, DepthFirstOrder order, int[] leaks) {
        this.heap = heap;
        this.fields = fields;
        patterns = new ReferencePatterns(AndroidReferenceMatchers.Companion.getAppDefaults(), knowingOnly(build));
        shortcuts = new Shortcuts(heap);
        linksByClass = new ClassLinks[heap.classes().size()];
        var search = new PathSearch(heap, this::list, patterns, leaks, order.leadingTo(leaks));
        var onPaths = new BitSet();
        for (int leak : search.found()) {
            for (int object = leak; object != Heap.NONE && !onPaths.get(object); object = search.holder(object)) {
                onPaths.set(object);
            }
        }
        for (GcRoot root : SharkRoots.holding(heap, onPaths)) {
            int object = heap.find(root.getId());
            if (search.holder(object) == Heap.NONE && !holds.containsKey(object)) {
                holds.put(object, holdOf(root, object));
            }
        }
        onPaths.stream().forEach(holder -> recordHolds(holder, search, onPaths));
    }

    /** Null for an object that is on no leak's path, and for a leak that no path leads to. */
    public @Nullable Hold holdOf(int object) {
        return holds.get(object);
    }

    private Hold holdOf(GcRoot root, int object) {
        ReferenceMatcher matcher = root instanceof GcRoot.JniGlobal ? patterns.nativeGlobal(heap.type(object)) : null;
        String description = LeakTrace.GcRootType.Companion.fromGcRoot(root).getDescription();
        return new Hold(Heap.NONE, description, root instanceof GcRoot.JavaFrame, patternOf(matcher));
    }

    /** The search took the first reference that is no last resort, and else the first of all. */
    private void recordHolds(int holder, PathSearch search, BitSet onPaths) {
        for (boolean lastResort : new boolean[] {false, true}) {
            Link.Visitor recorder = (held, link, index) -> {
                if (held != Heap.NONE
                        && link.lastResort() == lastResort
                        && onPaths.get(held)
                        && search.holder(held) == holder
                        && !holds.containsKey(held)) {
                    String name = link.location() == ReferenceLocationType.ARRAY_ENTRY ? null : link.name();
                    holds.put(held, new Hold(holder, name, false, patternOf(link.knownLeak())));
                }
            };
            list(holder, recorder);
            list(~holder, recorder);
        }
    }

    /** An hprof has the runtime's references in an array of their own, so they are put one step further away. */
    private void list(int holderOrComplement, Link.Visitor visitor) {
        boolean runtime = holderOrComplement < 0;
        int holder = runtime ? ~holderOrComplement : holderOrComplement;
        HeapClass type = heap.type(holder);
        Heap.Kind kind = heap.kind(holder);
        if (!runtime && kind == Heap.Kind.OBJECT_ARRAY) {
            Link entry = Link.entry(type, null);
            for (int i = 0, length = heap.length(holder); i < length; i++) {
                visitor.visit(heap.element(holder, i), entry, i);
            }
            return;
        }
        ClassLinks links = linksOf(type);
        if (!runtime && kind == Heap.Kind.INSTANCE && links.shortcuts() != null) {
            links.shortcuts().list(holder, visitor);
        }
        fields.list(holder, runtime, (field, held) -> {
            if (!links.byField().containsKey(field)) {
                links.byField().put(field, link(type, kind, field));
            }
            Link link = links.byField().get(field);
            if (link != null) {
                visitor.visit(held, link, 0);
            }
        });
        if (!runtime && fields.hasRuntimeReferences(holder)) {
            visitor.listAgainLater();
        }
    }

    private ClassLinks linksOf(HeapClass type) {
        ClassLinks links = linksByClass[type.index];
        if (links == null) {
            links = new ClassLinks(shortcuts.of(type), new IdentityHashMap<>(4));
            linksByClass[type.index] = links;
        }
        return links;
    }

    /** Null if the field is to be ignored. */
    private @Nullable Link link(HeapClass type, Heap.Kind kind, Heap.FieldName field) {
        if (field.owner().equals("java.lang.Object")) {
            return null;
        }
        return kind == Heap.Kind.CLASS
                ? SharkReferences.link(
                        type,
                        ReferenceLocationType.STATIC_FIELD,
                        field.name(),
                        patterns.staticField(type, field.name()))
                : SharkReferences.link(
                        type,
                        ReferenceLocationType.INSTANCE_FIELD,
                        field.name(),
                        patterns.instanceField(type, field.name()));
    }

    private static @Nullable String patternOf(@Nullable ReferenceMatcher matcher) {
        return matcher == null ? null : matcher.getPattern().toString();
    }

    /** A pattern asks a graph for nothing but its context, in which Shark keeps the build once it has read it. */
    private static HeapGraph knowingOnly(AndroidBuild build) {
        var context = new GraphContext();
        context.set(
                AndroidBuildMirror.class.getName(),
                new AndroidBuildMirror(build.manufacturer(), build.apiLevel(), build.id()));
        return (HeapGraph) Proxy.newProxyInstance(
                HeapGraph.class.getClassLoader(), new Class<?>[] {HeapGraph.class}, (graph, method, none) -> context);
    }
}
