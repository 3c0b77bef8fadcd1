package dev.headroom.heap;

import static java.util.stream.Collectors.joining;

import dev.headroom.art.CodeNames;
import dev.headroom.mapping.Mapping;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Objects of one class in which memory piles up. No byte belongs to two retainers of a dump.
 *
 * @param signature the same in other dumps, builds and formats
 * @param heldBy the field that holds most of them, which is never a collection's own
 * @param holders that field, and then the others that hold them
 * @param retainedBytes what would be freed with all of them, less the other retainers among that
 * @param nativeBytes the part of {@code retainedBytes} that is outside the Java heap
 * @param contents for a collection, the class that takes most of it
 * @param path the way to {@code heldBy}
 * @param holdings more about each holder, up to 20. Empty where the path tells all
 */
public record Retainer(
        String signature,
        String className,
        String heldBy,
        List<String> holders,
        int count,
        long retainedBytes,
        long nativeBytes,
        int retainedObjects,
        @Nullable Contents contents,
        RootPath path,
        List<FieldHolding> holdings) {

    /** With more main holders than this, their number and names are chance. */
    private static final int MAX_SIGNING_HOLDERS = 3;

    /** So many objects of this class. */
    public record Contents(String className, int count) {}

    /**
     * One field's part in holding a retainer.
     *
     * @param fieldClass the class of what the field refers to, such as a list
     * @param share the part of the retainer's objects, by size, that it leads to. Shares overlap
     */
    public record FieldHolding(String heldBy, String fieldClass, double share, RootPath path) {
        FieldHolding(String fieldClass, double share, RootPath path) {
            this(path.heldBy(), fieldClass, share, path);
        }
    }

    /** Bytes and objects that a retainer has. */
    record Size(long bytes, long nativeBytes, int objects) {}

    /** Results of 0.1.0 have neither list. */
    public Retainer {
        holders = holders == null ? List.of(heldBy) : holders;
        holdings = holdings == null ? List.of() : holdings;
    }

    /**
     * A set of objects is known by its holders. One object, or several with one path, are known by {@code shortest}.
     */
    static Retainer of(
            String className,
            int count,
            Size size,
            @Nullable Contents contents,
            RootPath shortest,
            List<FieldHolding> unsorted) {
        List<FieldHolding> holdings = unsorted.stream()
                .sorted(Comparator.comparingDouble((FieldHolding holding) -> -holding.share())
                        .thenComparing(holding -> !holding.path().endsInField())
                        .thenComparing(FieldHolding::heldBy))
                .toList();
        boolean isSet = count > 1 && !holdings.isEmpty();
        RootPath path = isSet ? holdings.get(0).path() : shortest;
        List<String> holders = Stream.concat(
                        Stream.of(path.heldBy()), holdings.stream().map(FieldHolding::heldBy))
                .distinct()
                .toList();
        return new Retainer(
                isSet ? signature(className, holdings) : path.signature(className),
                className,
                path.heldBy(),
                holders,
                count,
                size.bytes(),
                size.nativeBytes(),
                size.objects(),
                contents,
                path,
                holdings);
    }

    /**
     * Only the main holders sign, since a field that has a few of the objects in one dump may have none in the next. If
     * there is one, the signature is that of its collection, as it is in a dump where nothing else holds them.
     */
    private static String signature(String className, List<FieldHolding> holdings) {
        double least = Math.max(0.25, holdings.get(0).share() / 2);
        List<String> main = holdings.stream()
                .filter(holding -> holding.share() >= least && holding.path().endsInField())
                .map(holding -> holding.path().signature(holding.fieldClass()))
                .sorted()
                .toList();
        if (main.size() == 1) {
            return main.get(0);
        }
        Stream<String> signers = main.size() > MAX_SIGNING_HOLDERS ? Stream.of() : main.stream();
        return RootPath.hash(CodeNames.stableClass(className) + " in " + signers.collect(joining(" ")));
    }

    /** What they take on the Java heap together. */
    public static long heapBytes(List<Retainer> retainers) {
        return retainers.stream()
                .mapToLong(retainer -> retainer.retainedBytes - retainer.nativeBytes)
                .sum();
    }

    Retainer restored(Mapping mapping) {
        return of(
                mapping.className(className),
                count,
                new Size(retainedBytes, nativeBytes, retainedObjects),
                contents == null ? null : new Contents(mapping.className(contents.className()), contents.count()),
                path.restored(mapping),
                holdings.stream()
                        .map(holding -> new FieldHolding(
                                mapping.className(holding.fieldClass()),
                                holding.share(),
                                holding.path().restored(mapping)))
                        .toList());
    }
}
