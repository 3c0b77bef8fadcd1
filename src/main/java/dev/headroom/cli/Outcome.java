package dev.headroom.cli;

import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.Growth;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.jr.ob.JSON;

/** What {@code analyze} prints: an analysis, and how it differs from a baseline if one was given. */
record Outcome(DumpAnalysis analysis, @Nullable SinceBaseline since) {

    /** {@code deltaBytes} is the growth of the reachable Java heap. */
    record SinceBaseline(long baselineReachableBytes, long deltaBytes, List<Growth> growth) {}

    /** The JVM would build them anew for each of a result's thousands of records. */
    private static final ClassValue<RecordComponent[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            return type.getRecordComponents();
        }
    };

    static Outcome compared(DumpAnalysis baseline, DumpAnalysis analysis) {
        DumpAnalysis noted = analysis;
        for (String note : baseline.notes()) {
            noted = analysis.notes().contains(note) ? noted : noted.withNote("Of the baseline: " + note);
        }
        long before = baseline.reachableBytes();
        return new Outcome(
                noted,
                new SinceBaseline(before, analysis.reachableBytes() - before, Growth.between(baseline, analysis)));
    }

    /**
     * One object with the fields of both parts. Jackson's mapper would take longer to load than a small dump takes to
     * analyse, and its junior is enough here.
     */
    String json() {
        Map<String, @Nullable Object> fields = fieldsOf(analysis);
        if (since != null) {
            fields.putAll(fieldsOf(since));
        }
        return JSON.builder()
                .enable(JSON.Feature.PRETTY_PRINT_OUTPUT, JSON.Feature.WRITE_NULL_PROPERTIES)
                .build()
                .asString(fields);
    }

    /** Jackson jr takes a record for a bean, and would write {@code isStatic} as {@code static}. So it gets maps. */
    private static Map<String, @Nullable Object> fieldsOf(Record value) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (RecordComponent component : COMPONENTS.get(value.getClass())) {
            try {
                fields.put(component.getName(), plain(component.getAccessor().invoke(value)));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(component.getName(), e);
            }
        }
        return fields;
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Outcome::plain).toList();
        }
        return value instanceof Record fields ? fieldsOf(fields) : value;
    }
}
