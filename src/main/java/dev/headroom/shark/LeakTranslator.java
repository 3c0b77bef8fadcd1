package dev.headroom.shark;

import dev.headroom.heap.DumpAnalysis.TracedLeak;
import dev.headroom.heap.RetainedSizes;
import dev.headroom.hprof.HprofHeap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import shark.LeakTrace;
import shark.LeakTraceObject;
import shark.LeakTraceObject.LeakingStatus;
import shark.LeakTraceReference;
import shark.LibraryLeak;
import shark.ObjectReporter;

/** Turns one of Shark's leaks into a finding, with exact retained sizes. */
final class LeakTranslator {
    private static final String TAG = "id ";
    private static final int MAX_STEPS = 200;

    private final HprofHeap heap;
    private final RetainedSizes retained;

    LeakTranslator(HprofHeap heap, RetainedSizes retained) {
        this.heap = heap;
        this.retained = retained;
    }

    /** An inspector. Shark's traces do not say which objects they pass, so a last label carries the id. */
    static void tag(ObjectReporter reporter) {
        reporter.getLabels().add(TAG + reporter.getHeapObject().getObjectId());
    }

    TracedLeak write(shark.Leak leak) {
        long bytes = leak.getLeakTraces().stream()
                .mapToInt(this::biggestLeakingObject)
                .distinct()
                .mapToLong(retained::bytes)
                .sum();
        LeakTrace first = leak.getLeakTraces().get(0);
        int count = leak.getLeakTraces().size();
        String pattern =
                leak instanceof LibraryLeak library ? library.getPattern().toString() : null;
        String text = (pattern == null ? "" : "Leak pattern: " + pattern + "\n")
                + bytes + " bytes retained by leaking objects\n"
                + (count == 1 ? "" : "Displaying only 1 leak trace out of " + count + " with the same signature\n")
                + "Signature: " + leak.getSignature() + "\n"
                + printable(first);
        return new TracedLeak(
                leak.getSignature(),
                first.getLeakingObject().getClassName(),
                count,
                bytes,
                pattern != null,
                pattern,
                text);
    }

    /** Shark gives a trace the retained size of this one. */
    private int biggestLeakingObject(LeakTrace trace) {
        return Stream.concat(
                        trace.getReferencePath().stream().map(LeakTraceReference::getOriginObject),
                        Stream.of(trace.getLeakingObject()))
                .filter(object -> object.getLeakingStatus() == LeakingStatus.LEAKING)
                .map(this::number)
                .max(Comparator.comparingLong(retained::bytes))
                .orElseThrow();
    }

    private LeakTrace printable(LeakTrace trace) {
        List<LeakTraceReference> path = trace.getReferencePath();
        List<LeakTraceReference> shown = new ArrayList<>();
        for (int i = 0; i < path.size(); i++) {
            if (i < MAX_STEPS / 2 || i >= path.size() - MAX_STEPS / 2) {
                LeakTraceReference step = path.get(i);
                shown.add(new LeakTraceReference(
                        sized(step.getOriginObject()),
                        step.getReferenceType(),
                        step.getOwningClassName(),
                        step.getReferenceName()));
            }
        }
        return new LeakTrace(trace.getGcRootType(), shown, sized(trace.getLeakingObject()));
    }

    private LeakTraceObject sized(LeakTraceObject object) {
        int number = number(object);
        boolean shown = object.getLeakingStatus() != LeakingStatus.NOT_LEAKING;
        Set<String> labels = new LinkedHashSet<>(object.getLabels());
        labels.remove(TAG + heap.id(number));
        return new LeakTraceObject(
                object.getType(),
                object.getClassName(),
                labels,
                object.getLeakingStatus(),
                object.getLeakingStatusReason(),
                shown ? (int) Math.min(Integer.MAX_VALUE, retained.bytes(number)) : null,
                shown ? retained.objects(number) : null);
    }

    private int number(LeakTraceObject object) {
        String last =
                object.getLabels().stream().reduce((before, after) -> after).orElseThrow();
        return heap.find(Long.parseLong(last.substring(TAG.length())));
    }
}
