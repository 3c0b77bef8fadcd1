package dev.headroom.shark;

import static java.util.stream.Collectors.groupingBy;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.headroom.heap.Heap;
import dev.headroom.heap.HeapClass;
import dev.headroom.heap.HeapRoot;
import dev.headroom.hprof.HprofClass;
import dev.headroom.hprof.HprofClass.Field;
import dev.headroom.hprof.HprofHeap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import shark.IgnoredReferenceMatcher;
import shark.LibraryLeakReferenceMatcher;
import shark.ReferenceMatcher;
import shark.internal.ReferenceLocationType;

/**
 * Lists an object's references as Shark 2.14 does, and in its order, which decides between paths of equal length. An
 * instance gives its {@link Shortcuts} or, if it is a thread, its local variables, and then its fields by name. What to
 * read is worked out once for each class, where Shark does so for each object.
 */
final class SharkReferences {
    /** ART dumps the memory that a class takes as arrays in these made-up fields. */
    private static final Set<String> OVERHEAD = Set.of("$staticOverhead", "$classOverhead");

    private record FieldLink(int offset, Link link) {}

    private final HprofHeap heap;
    private final ReferencePatterns patterns;
    private final Shortcuts shortcuts;
    private final Link.@Nullable Lister[] listersByClass;
    private final IntIntHashMap threadSerials = new IntIntHashMap();
    private final Map<Integer, List<HeapRoot>> localsByThread;

    SharkReferences(HprofHeap heap, ReferencePatterns patterns) {
        this.heap = heap;
        this.patterns = patterns;
        shortcuts = new Shortcuts(heap);
        listersByClass = new Link.Lister[heap.classes().size()];
        for (HeapRoot root : heap.roots()) {
            if (root.kind() == HeapRoot.Kind.THREAD_OBJECT) {
                threadSerials.put(heap.find(root.id()), root.thread());
            }
        }
        localsByThread = heap.roots().stream()
                .filter(root -> root.kind() == HeapRoot.Kind.JAVA_FRAME)
                .collect(groupingBy(HeapRoot::thread));
    }

    void list(int holder, Link.Visitor visitor) {
        switch (heap.kind(holder)) {
            case INSTANCE -> lister(heap.type(holder)).list(holder, visitor);
            case OBJECT_ARRAY -> listElements(holder, visitor);
            case CLASS -> listStatics(heap.type(holder), visitor);
            case PRIMITIVE_ARRAY -> {}
        }
    }

    /** Shark does not count nulls in an array's indexes. */
    private void listElements(int array, Link.Visitor visitor) {
        Link link = Link.entry(heap.type(array), null);
        for (int i = 0, index = 0, length = heap.length(array); i < length; i++) {
            int element = heap.element(array, i);
            if (element != Heap.NONE) {
                visitor.visit(element, link, index++);
            }
        }
    }

    private void listStatics(HprofClass type, Link.Visitor visitor) {
        for (Field field : type.statics) {
            if (field.isReference() && !OVERHEAD.contains(field.name())) {
                ReferenceMatcher matcher = patterns.staticField(type, field.name());
                Link link = link(type, ReferenceLocationType.STATIC_FIELD, field.name(), matcher);
                if (link != null) {
                    visitor.visit(heap.referenceAt(field.offset()), link, 0);
                }
            }
        }
    }

    private void listLocals(int thread, Link.Visitor visitor) {
        ReferenceMatcher matcher = patterns.localsOf(heap.text(heap.reference(thread, "name")));
        if (threadSerials.containsKey(thread) && !(matcher instanceof IgnoredReferenceMatcher)) {
            var link = new Link(
                    heap.type(thread), ReferenceLocationType.LOCAL, "", true, (LibraryLeakReferenceMatcher) matcher);
            for (HeapRoot local : localsByThread.getOrDefault(threadSerials.get(thread), List.of())) {
                visitor.visit(heap.find(local.id()), link, 0);
            }
        }
    }

    private Link.Lister lister(HprofClass type) {
        Link.Lister lister = listersByClass[type.index];
        if (lister == null) {
            Link.Lister first = type.isA("java.lang.Thread") ? this::listLocals : shortcuts.of(type);
            FieldLink[] fields = fieldsByName(type);
            lister = (holder, visitor) -> {
                if (first != null) {
                    first.list(holder, visitor);
                }
                int start = heap.contentStart(holder);
                for (FieldLink field : fields) {
                    visitor.visit(heap.referenceAt(start + field.offset()), field.link(), 0);
                }
            };
            listersByClass[type.index] = lister;
        }
        return lister;
    }

    private FieldLink[] fieldsByName(HprofClass type) {
        List<FieldLink> links = new ArrayList<>();
        List<Field> fields = new ArrayList<>(type.fields());
        fields.sort(Comparator.comparing(Field::name));
        for (Field field : fields) {
            if (field.isReference() && !field.owner().equals("java.lang.Object")) {
                ReferenceMatcher matcher = patterns.instanceField(type, field.name());
                Link link = link(declaring(type, field), ReferenceLocationType.INSTANCE_FIELD, field.name(), matcher);
                if (link != null) {
                    links.add(new FieldLink(field.offset(), link));
                }
            }
        }
        return links.toArray(new FieldLink[0]);
    }

    private static HprofClass declaring(HprofClass type, Field field) {
        HprofClass superclass = type.superclass();
        return superclass == null || type.name.equals(field.owner()) ? type : declaring(superclass, field);
    }

    /** Null if the field is to be ignored. A library's leak is a last resort, since the app's own is more use. */
    static @Nullable Link link(
            HeapClass owner, ReferenceLocationType location, String field, @Nullable ReferenceMatcher matcher) {
        return matcher instanceof IgnoredReferenceMatcher
                ? null
                : new Link(owner, location, field, matcher != null, (LibraryLeakReferenceMatcher) matcher);
    }
}
