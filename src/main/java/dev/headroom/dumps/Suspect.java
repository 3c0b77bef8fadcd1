package dev.headroom.dumps;

import dev.headroom.art.AppCode;
import dev.headroom.art.CodeNames;
import dev.headroom.art.Containers;
import dev.headroom.heap.Retainer;
import dev.headroom.heap.RootPath;
import dev.headroom.heap.RootPath.Step;
import java.util.List;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * All that one field keeps in one dump, which may be what the process died of. Its names, its count and its path are
 * those of the biggest retainer behind the field.
 *
 * @param heapBytes what it keeps on the Java heap, and {@code nativeBytes} outside it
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
        @Nullable String leakSignature) {

    /** The last field of the app's own on the path. */
    public Optional<Step> referenceToCut(AppCode app) {
        return referenceToCut(path, app);
    }

    /**
     * A field alone signs, since the way to it, the kind of collection in it and the insides of libraries all differ
     * between builds, devices and formats. Where only a local variable or a root holds the objects, their class does: a
     * Perfetto graph does not say whose local it is.
     */
    static String signature(RootPath path, String heldClass) {
        String key = signingField(path)
                .map(step -> CodeNames.stableClass(step.owner()) + "." + step.reference())
                .orElseGet(() -> "root of " + CodeNames.stableClass(heldClass));
        return DigestUtils.sha256Hex(key).substring(0, 16);
    }

    /** The last field of the app's, or else the last that is not a collection's own. */
    static Optional<Step> signingField(RootPath path) {
        return referenceToCut(path, AppCode.UNKNOWN)
                .or(() -> holdingSteps(path).stream()
                        .filter(step -> CodeNames.isDeclaredField(step.reference())
                                && (step.isStatic() || !Containers.holdsBulk(step.owner())))
                        .reduce((earlier, later) -> later));
    }

    static Optional<Step> referenceToCut(RootPath path, AppCode app) {
        return app.referenceToCut(holdingSteps(path), Step::owner, Step::reference);
    }

    /** A class or a running thread stays whatever refers to it, so cutting a reference before one frees nothing. */
    private static List<Step> holdingSteps(RootPath path) {
        List<Step> steps = path.steps();
        int start = steps.size() - 1;
        while (start > 0
                && !steps.get(start).isStatic()
                && !steps.get(start).reference().startsWith("<")) {
            start--;
        }
        return steps.subList(Math.max(0, start), steps.size());
    }
}
