package dev.headroom.perfetto;

import static dev.headroom.perfetto.Wire.BYTES;
import static dev.headroom.perfetto.Wire.NUMBER;

import com.carrotsearch.hppc.LongArrayList;
import com.google.protobuf.CodedInputStream;
import java.io.IOException;

/**
 * A type as the graph states it. Android 11 gives only its id, name and location.
 *
 * @param fieldIds the reference fields that it declares itself
 */
record TypeRecord(
        long id, long locationId, String name, long instanceBytes, long superclassId, LongArrayList fieldIds) {
    private static final String CLASS_OBJECT = "java.lang.Class<";

    static TypeRecord read(CodedInputStream in) throws IOException {
        long id = 0;
        long locationId = 0;
        String name = "";
        long instanceBytes = 0;
        long superclassId = 0;
        var fieldIds = new LongArrayList(0);
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (tag) {
                case 1 << 3 | NUMBER -> id = in.readUInt64();
                case 2 << 3 | NUMBER -> locationId = in.readUInt64();
                case 3 << 3 | BYTES -> name = in.readString();
                case 4 << 3 | NUMBER -> instanceBytes = in.readUInt64();
                case 5 << 3 | NUMBER -> superclassId = in.readUInt64();
                case 6 << 3 | NUMBER, 6 << 3 | BYTES -> Wire.addNumbers(in, tag, fieldIds);
                default -> in.skipField(tag);
            }
        }
        return new TypeRecord(id, locationId, name, instanceBytes, superclassId, fieldIds);
    }

    /** ART makes up a type for each class's own object, which has the static fields: {@code java.lang.Class<a.B>}. */
    boolean isOfClassObject() {
        return name.startsWith(CLASS_OBJECT) && name.endsWith(">");
    }

    /** That is {@code a.B} for both of its types. */
    String className() {
        return isOfClassObject() ? name.substring(CLASS_OBJECT.length(), name.length() - 1) : name;
    }
}
