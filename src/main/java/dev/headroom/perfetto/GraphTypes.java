package dev.headroom.perfetto;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import com.carrotsearch.hppc.cursors.LongCursor;
import dev.headroom.heap.DumpedNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a graph's types into classes. Obfuscated names are restored here, before anything reads them. */
final class GraphTypes {
    /** A type, and the class that its objects are instances of, or stand for. */
    final class ObjectType {
        final GraphClass graphClass;
        final boolean isOfClassObject;
        final long instanceBytes;
        private final TypeRecord record;
        private int @Nullable [] layout;

        private ObjectType(TypeRecord record, GraphClass graphClass) {
            this.record = record;
            this.graphClass = graphClass;
            isOfClassObject = record.isOfClassObject();
            instanceBytes = record.instanceBytes();
        }

        /** The fields of an object's references, in their order: the type's own, and then each superclass's. */
        int[] layout() {
            if (layout == null) {
                var numbers = new IntArrayList();
                for (ObjectType type = this; type != null; type = type.supertype()) {
                    for (LongCursor id : type.record.fieldIds()) {
                        numbers.add(fields.find(id.value));
                    }
                }
                layout = numbers.toArray();
            }
            return layout;
        }

        private @Nullable ObjectType supertype() {
            ObjectType parent = record.superclassId() == 0 ? null : byId.get(record.superclassId());
            return parent == null || parent.isOfClassObject || isOfClassObject ? null : parent;
        }
    }

    /** Nothing else ties a class's object to the type of its instances. */
    private record Origin(String className, long locationId) {}

    final List<GraphClass> classes = new ArrayList<>();
    private final LongObjectHashMap<ObjectType> byId = new LongObjectHashMap<>();
    private final GraphFields fields;

    GraphTypes(List<TypeRecord> records, Map<Long, String> locations, GraphFields fields, ClearNames names) {
        this.fields = fields;
        Map<Origin, GraphClass> byOrigin = new HashMap<>();
        Map<String, Set<String>> fieldNames = fields.namesByOwner();
        List<ObjectType> types = new ArrayList<>();
        for (TypeRecord record : records.stream()
                .sorted(Comparator.comparing(TypeRecord::isOfClassObject))
                .toList()) {
            var origin = new Origin(record.className(), record.locationId());
            GraphClass graphClass = record.isOfClassObject() ? byOrigin.get(origin) : null;
            if (graphClass == null) {
                String name = DumpedNames.printable(
                        names.className(origin.className(), locations.getOrDefault(origin.locationId(), "")));
                graphClass = new GraphClass(classes.size(), name, fieldNames.getOrDefault(name, Set.of()));
                classes.add(graphClass);
                byOrigin.putIfAbsent(origin, graphClass);
            }
            var type = new ObjectType(record, graphClass);
            types.add(type);
            byId.put(record.id(), type);
        }
        for (ObjectType type : types) {
            ObjectType parent = type.supertype();
            if (parent != null) {
                type.graphClass.extend(parent.graphClass);
            }
        }
        classes.forEach(GraphClass::checkDepth);
    }

    @Nullable
    ObjectType find(long id) {
        return byId.get(id);
    }
}
