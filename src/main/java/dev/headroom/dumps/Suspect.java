package dev.headroom.dumps;

import dev.headroom.heap.Retainer;
import dev.headroom.heap.RootPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that one field keeps in one dump, which may be what the process died of. Its names, its count and its path are
 * those of the biggest retainer behind the field.
 *
 * @param heapBytes what it keeps on the Java heap, and {@code nativeBytes} outside it
 * @param keptBy the end of the path, or where it is a leak, the references that lead to the leaking object
 * @param leakSignature of the leak group that this field takes part in, if there is one
 */
public record Suspect(
        String signature,
        String className,
        String heldBy,
        List<String> holders,
        int count,
        Retainer.@Nullable Contents contents,
        long heapBytes,
        long nativeBytes,
        RootPath path,
        HoldingChain keptBy,
        @Nullable String leakSignature) {}
