package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headroom.sdk.HprofSurvey.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Copies an hprof without the app's data. Arrays of primitives and all primitive fields, which include boxes' values,
 * become zeros unless the {@link Allowlist} has them. References, lengths, roots and the names of classes and fields
 * stay, so sizes and paths do not change.
 *
 * <p>Only its class says which of an instance's bytes are references, and ART may write a class after its instances. So
 * the same walk runs twice: first to survey the classes, and then to write. It throws {@link Unstrippable} at anything
 * that it does not know, since it could not tell what follows.
 */
final class HprofStripper {
    /** Then come the version's last digit and its terminator. */
    static final byte[] START = "JAVA PROFILE 1.0.".getBytes(ISO_8859_1);

    /** The name under the id -1. It tells the server that the zeros are not the app's values. */
    private static final byte[] MARK = "stripped-by-headroom".getBytes(ISO_8859_1);

    private static final int NAME = 0x01;
    private static final int LOAD_CLASS = 0x02;
    private static final int LAST_PROFILER_RECORD = 0x0e;
    private static final int HEAP = 0x0c;
    private static final int HEAP_SEGMENT = 0x1c;
    private static final int HEAP_END = 0x2c;

    /** A tag, a time and a length. */
    private static final int RECORD_HEADER = 9;

    private static final int CLASS = 0x20;
    private static final int INSTANCE = 0x21;
    private static final int OBJECT_ARRAY = 0x22;
    private static final int PRIMITIVE_ARRAY = 0x23;
    private static final int SPACE = 0xfe;

    private static final int REFERENCE = 2;
    private static final int CHAR = 5;
    private static final int BYTE = 8;

    /** By type: boolean, char, float, double, byte, short, int and long are 4 to 11. */
    private static final byte[] PRIMITIVE_BYTES = {0, 0, 0, 0, 1, 2, 4, 8, 1, 2, 4, 8};

    private static final int MAX_LISTED_NAME_BYTES = 256;

    private final Sieve dump;
    private final Allowlist allowlist;
    private final HprofSurvey survey;
    private final boolean surveying;
    private int idBytes;

    private HprofStripper(InputStream in, @Nullable OutputStream out, Allowlist allowlist, HprofSurvey survey) {
        dump = new Sieve(in, out);
        surveying = out == null;
        this.allowlist = allowlist;
        this.survey = survey;
    }

    static HprofSurvey survey(InputStream in, Allowlist allowlist) throws IOException {
        HprofSurvey survey = new HprofSurvey();
        new HprofStripper(in, null, allowlist, survey).walk();
        survey.complete();
        return survey;
    }

    static void write(InputStream in, OutputStream out, Allowlist allowlist, HprofSurvey survey) throws IOException {
        new HprofStripper(in, out, allowlist, survey).walk();
    }

    private void walk() throws IOException {
        header();
        boolean whole = false;
        while (!dump.atEnd()) {
            int tag = (int) dump.peek(0, 1);
            long length = dump.peek(5, 4);
            long end = dump.position() + RECORD_HEADER + length;
            record(tag, length, end);
            require(dump.position() == end, "a record is not as long as it says");
            whole = tag == HEAP || tag == HEAP_END || (whole && tag != HEAP_SEGMENT);
        }
        require(whole, "it is cut off");
    }

    private void header() throws IOException {
        dump.keep(START.length + 2);
        idBytes = (int) dump.keepNumber(4);
        require(idBytes == 4 || idBytes == 8, "its header is damaged");
        dump.keep(8); // When it was taken.
        ByteBuffer mark = ByteBuffer.allocate(RECORD_HEADER + idBytes + MARK.length);
        mark.put((byte) NAME).putInt(0).putInt(idBytes + MARK.length);
        for (int i = 0; i < idBytes; i++) {
            mark.put((byte) -1);
        }
        dump.insert(mark.put(MARK).array());
    }

    private void record(int tag, long length, long end) throws IOException {
        switch (tag) {
            case NAME:
                name(length);
                break;
            case LOAD_CLASS:
                loadClass();
                break;
            case HEAP:
            case HEAP_SEGMENT:
            case HEAP_END:
                dump.keep(RECORD_HEADER);
                while (dump.position() < end) {
                    heapRecord((int) dump.keepNumber(1));
                }
                break;
            default:
                // Stack traces, threads' names and a profiler's counts, none of which the server reads.
                require(tag > LOAD_CLASS && tag <= LAST_PROFILER_RECORD, "it has a record of an unknown kind");
                dump.drop(RECORD_HEADER + length);
        }
    }

    /** A desktop JVM lists all its symbols here, string literals included. Only those that name something are kept. */
    private void name(long length) throws IOException {
        require(length >= idBytes, "a name has no id");
        long id = dump.peek(RECORD_HEADER, idBytes);
        if (surveying && length <= MAX_LISTED_NAME_BYTES) {
            byte[] text = dump.peekBytes(RECORD_HEADER + idBytes, (int) length - idBytes);
            String listed = allowlist.spell(new String(text, ISO_8859_1));
            if (listed != null) {
                survey.listedNames.put(id, listed);
            }
        }
        if (!surveying && survey.isNameUsed(id)) {
            dump.keep(RECORD_HEADER + length);
        } else {
            dump.drop(RECORD_HEADER + length);
        }
    }

    private void loadClass() throws IOException {
        dump.keep(RECORD_HEADER + 4); // With a serial number.
        long classId = dump.keepNumber(idBytes);
        dump.keep(4); // A stack trace's serial number, as after the id of every object.
        String listed = keepName();
        if (listed != null) {
            survey.listedClasses.put(classId, listed);
        }
    }

    /** Keeps the id of a name, and returns the name if the allowlist has it. */
    private @Nullable String keepName() throws IOException {
        long id = dump.keepNumber(idBytes);
        if (surveying) {
            survey.useName(id);
        }
        return survey.listedNames.get(id);
    }

    private void heapRecord(int tag) throws IOException {
        switch (tag) {
            case CLASS:
                type();
                break;
            case INSTANCE:
                instance();
                break;
            case OBJECT_ARRAY:
                dump.keep(idBytes + 4);
                dump.keep((dump.keepNumber(4) + 1) * idBytes); // The array's class, and its elements.
                break;
            case PRIMITIVE_ARRAY:
                primitiveArray();
                break;
            case SPACE:
                dump.keep(4);
                keepName();
                break;
            default:
                dump.keep(idBytes + bytesAfterRootsId(tag));
        }
    }

    /** They are a second id, or the numbers of a thread and of a frame. */
    private int bytesAfterRootsId(int tag) throws Unstrippable {
        if (tag == 0x01) {
            return idBytes;
        } else if (tag == 0x02 || tag == 0x03 || tag == 0x08 || tag == 0x8e) {
            return 8;
        } else if (tag == 0x04 || tag == 0x06) {
            return 4;
        }
        boolean bare = tag == 0x05 || tag == 0x07 || (tag >= 0x89 && tag <= 0x8d) || tag == 0x90 || tag == 0xff;
        require(bare, "its heap has a record of an unknown kind");
        return 0;
    }

    private void type() throws IOException {
        long id = dump.keepNumber(idBytes);
        dump.keep(4);
        long superclassId = dump.keepNumber(idBytes);
        dump.keep(5L * idBytes + 4); // Its loader, signers and domain, two unused ids, and the size of an instance.
        String owner = survey.listedClasses.get(id);
        for (long constants = dump.keepNumber(2); constants > 0; constants--) {
            dump.keep(2);
            value(sizeOfNextType(false));
        }
        for (long statics = dump.keepNumber(2); statics > 0; statics--) {
            value(sizeOfNextType(allowlist.keepsField(owner, keepName())));
        }
        byte[] fields = new byte[(int) dump.keepNumber(2)];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = (byte) sizeOfNextType(allowlist.keepsField(owner, keepName()));
        }
        if (surveying) {
            survey.layouts.put(id, new Layout(superclassId, fields));
        }
    }

    private void instance() throws IOException {
        dump.keep(idBytes + 4);
        long classId = dump.keepNumber(idBytes);
        long bytes = dump.keepNumber(4);
        Layout layout = surveying ? null : survey.layouts.get(classId);
        if (layout == null || layout.instanceBytes != bytes) {
            // Without a layout that fits, any of these bytes may be data.
            dump.blank(bytes);
            return;
        }
        for (Layout part = layout; part != null; part = part.superclass) {
            for (byte size : part.fields) {
                value(size);
            }
        }
    }

    private void primitiveArray() throws IOException {
        dump.keep(idBytes + 4);
        long length = dump.keepNumber(4);
        int type = (int) dump.keepNumber(1);
        long bytes = length * primitiveBytes(type);
        boolean text = type == BYTE || type == CHAR;
        value(text && !surveying && allowlist.keepsText(dump, bytes, type == CHAR) ? bytes : -bytes);
    }

    /** The size is negative for a value that is blanked. */
    private void value(long size) throws IOException {
        if (size > 0) {
            dump.keep(size);
        } else {
            dump.blank(-size);
        }
    }

    /** Keeps a field's type, and returns its size for {@link #value}. */
    private int sizeOfNextType(boolean listed) throws IOException {
        int type = (int) dump.keepNumber(1);
        return type == REFERENCE ? idBytes : listed ? primitiveBytes(type) : -primitiveBytes(type);
    }

    private static int primitiveBytes(int type) throws Unstrippable {
        require(type < PRIMITIVE_BYTES.length && PRIMITIVE_BYTES[type] > 0, "it has a value of an unknown type");
        return PRIMITIVE_BYTES[type];
    }

    private static void require(boolean condition, String otherwise) throws Unstrippable {
        if (!condition) {
            throw new Unstrippable(otherwise);
        }
    }
}
