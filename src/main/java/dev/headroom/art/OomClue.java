package dev.headroom.art;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.telemetry.Oom;
import dev.headroom.telemetry.OomKind;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Evidence of what ran out, other than the error's message: a line just before it, or the frame that threw it.
 *
 * @param refusedLargeObject whether it is ART's own account of why it could not map a large object
 */
public record OomClue(OomKind kind, boolean refusedLargeObject) {
    public static final OomClue NONE = new OomClue(OomKind.UNKNOWN, false);

    /** It allocates for its caller, so the frame below it tells what for. */
    private static final String PINNED_ARRAY = "dalvik.system.VMRuntime.newNonMovableArray";

    private record Sign(OomKind kind, Pattern pattern) {
        Sign(OomKind kind, String... alternatives) {
            this(kind, Pattern.compile(String.join("|", alternatives)));
        }
    }

    /** Methods that ask for one thing only. Any other is as likely a bystander in a full heap. */
    private static final List<Sign> TOP_FRAMES = List.of(
            new Sign(OomKind.THREAD, "java.lang.Thread.(?:nativeCreate|start0?)", "java.lang.VMThread.create"),
            new Sign(
                    OomKind.BITMAP,
                    "android.graphics.Bitmap.native(?:Create|Copy)\\w*",
                    "android.graphics.(?:BitmapFactory|BitmapRegionDecoder).nativeDecode\\w*",
                    "android.graphics.ImageDecoder.nDecodeBitmap"),
            new Sign(OomKind.DIRECT_BUFFER, "java.nio.(?:Bits.reserveMemory|DirectByteBuffer.*|MemoryBlock.allocate)"),
            new Sign(OomKind.LARGE_ALLOCATION, "(?:java|jdk)\\..*\\.huge(?:Capacity|Length)"),
            new Sign(
                    OomKind.NATIVE,
                    "(?:sun|jdk.internal).misc.Unsafe.allocateMemory0?",
                    "sun.nio.ch.FileChannelImpl.map0?",
                    "java.util.zip.(?:In|De)flater.(?:init|createStream)",
                    "android.os.Parcel.native(?:Write|SetData|AppendFrom)\\w*"));

    /** {@link #NONE} for nearly every line. */
    public static OomClue inLine(String line) {
        boolean failed = line.contains(" failed");
        boolean largeObject = failed && line.contains("Large object allocation failed");
        if (line.contains("Too many open files")) {
            return new OomClue(OomKind.FILE_DESCRIPTOR, largeObject);
        }
        if (failed && line.contains("pthread_create")) {
            return new OomClue(OomKind.THREAD, false);
        }
        if (line.contains("VM won't let us allocate")) {
            return new OomClue(OomKind.BITMAP, false);
        }
        boolean noMemory = largeObject || (failed && line.contains("alloc(")) || line.contains("Failed anonymous mmap");
        return noMemory ? new OomClue(OomKind.NATIVE, largeObject) : NONE;
    }

    /** From the frame that threw, or else from a line that was pasted along with the stack. */
    static OomClue inStack(String stackTrace) {
        String top = OomStacks.frames(stackTrace).stream()
                .dropWhile(PINNED_ARRAY::equals)
                .findFirst()
                .orElse("");
        return TOP_FRAMES.stream()
                .filter(sign -> sign.pattern().matcher(top).matches())
                .map(sign -> new OomClue(sign.kind(), false))
                .findFirst()
                .or(() -> stackTrace
                        .lines()
                        .map(OomClue::inLine)
                        .filter(clue -> !clue.equals(NONE))
                        .findFirst())
                .orElse(NONE);
    }

    /** A clue settles what the message leaves open, and never overrules one that is plain. */
    public Oom applyTo(Oom oom) {
        String message = requireNonNullElse(oom.message(), "");
        if (message.startsWith("Could not allocate JNI Env") && kind != OomKind.UNKNOWN && kind != OomKind.BITMAP) {
            // A new thread's table of references takes a descriptor and a mapping,
            // and the message may not say which failed.
            return oom.withKind(kind == OomKind.FILE_DESCRIPTOR ? kind : OomKind.THREAD);
        }
        boolean open = oom.kind() == OomKind.UNKNOWN || (refusedLargeObject && OomMessages.heapHadRoom(message));
        return open ? oom.withKind(kind) : oom;
    }
}
