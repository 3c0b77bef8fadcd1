package dev.headroom.perfetto;

import dev.headroom.heap.DumpedNames;
import dev.headroom.heap.Heap;
import dev.headroom.telemetry.LeakTrace;

/** What a reference is called. The owner is empty for the three that are in no field of a class. */
record GraphField(String owner, String name) implements Heap.FieldName {
    static final GraphField ENTRY = new GraphField("", LeakTrace.ENTRY);
    static final GraphField UNNAMED = new GraphField("", DumpedNames.UNKNOWN);

    /** What the runtime holds for an object, such as a loader's classes. ART calls it so in an hprof. */
    static final GraphField RUNTIME = new GraphField("", "runtimeInternalObjects");

    // java.util.List com.example.Feed.items, of which the type may be missing
    static GraphField parse(String dumped, ClearNames names) {
        GraphField field = split(dumped.substring(dumped.indexOf(' ') + 1));
        GraphField clear = split(names.qualifiedField(field.owner(), field.name()));
        return new GraphField(
                clear.owner().isEmpty() ? "" : DumpedNames.printable(clear.owner()),
                DumpedNames.printable(clear.name()));
    }

    private static GraphField split(String qualified) {
        int dot = qualified.lastIndexOf('.');
        return new GraphField(qualified.substring(0, Math.max(0, dot)), qualified.substring(dot + 1));
    }

    /** The field in which a weak, soft, phantom or finalizer reference has what it does not keep alive. */
    boolean isReferent() {
        return is("java.lang.ref.Reference", "referent");
    }

    boolean is(String ownerName, String fieldName) {
        return name.equals(fieldName) && owner.equals(ownerName);
    }
}
