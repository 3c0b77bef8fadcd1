package dev.headroom.findings;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.dumps.DumpComposition;
import dev.headroom.dumps.DumpComposition.DumpHolder;
import dev.headroom.dumps.DumpCompositions;
import dev.headroom.findings.Finding.Severity;
import dev.headroom.query.Dimension;
import dev.headroom.query.Group;
import dev.headroom.query.Query;
import dev.headroom.reports.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;

/** What fills the heap in a class's dumps. */
@Component
class DumpRules implements RuleSet {
    private static final String REPORT = "heap-composition";
    private static final int MIN_DUMPS = 2;
    private static final double CACHE_SHARE = 1.0 / 8;
    private static final double DOMINANT = 0.5;

    /** In a heap that is emptier than this, it doesn't matter what dominates. */
    private static final double FULL_ENOUGH = 0.25;

    /** Android 3 to 7 keep pixels in the Java heap. */
    private static final List<String> PIXELS_IN_HEAP =
            IntStream.rangeClosed(11, 25).mapToObj(String::valueOf).toList();

    private final DumpCompositions compositions;

    DumpRules(DumpCompositions compositions) {
        this.compositions = compositions;
    }

    @Override
    public List<Finding> find(Query query, List<FleetSlice> classes) {
        List<Finding> found = new ArrayList<>();
        Set<String> levels = new HashSet<>(PIXELS_IN_HEAP);
        levels.retainAll(query.filters().getOrDefault(Dimension.API_LEVEL, levels));
        Query beforeAndroid8 = query.where(Dimension.API_LEVEL, levels);
        for (Group<DumpComposition> group : compositions.groups(beforeAndroid8, 0)) {
            FleetSlice slice = FleetSlice.among(classes, query, group.value(Dimension.DEVICE_CLASS));
            bitmaps(new FleetSlice(beforeAndroid8, slice.deviceClass(), slice.summary()), group.figures())
                    .ifPresent(found::add);
        }
        // Pixels are large objects too, and need only one finding.
        Set<String> explained = found.stream().map(Finding::deviceClass).collect(Collectors.toSet());
        for (Group<DumpComposition> group : compositions.groups(query, DumpCompositions.LISTED)) {
            FleetSlice slice = FleetSlice.among(classes, query, group.value(Dimension.DEVICE_CLASS));
            group.figures().caches().forEach(cache -> cache(slice, cache).ifPresent(found::add));
            if (!explained.contains(slice.deviceClass())) {
                largeObjects(slice, group.figures()).ifPresent(found::add);
            }
        }
        return found;
    }

    static Optional<Finding> cache(FleetSlice slice, DumpHolder cache) {
        Long limit = slice.limitBytes();
        if (limit == null || cache.dumps() < MIN_DUMPS || cache.retainedBytes() <= CACHE_SHARE * limit) {
            return Optional.empty();
        }
        double share = (double) cache.retainedBytes() / limit;
        // Native memory can get the process killed, but brings no OOM nearer.
        boolean inHeap = cache.retainedBytes() - cache.nativeBytes() > CACHE_SHARE * limit;
        return Optional.of(
                slice.finding(
                                FindingKind.LARGE_CACHE,
                                inHeap ? Severity.MEDIUM : Severity.LOW,
                                "A cache retains over an eighth of the limit")
                        .about(cache.heldBy())
                        .summary(
                                "%s retains %s, %s of the limit, on average over %,d dumps.%s",
                                cache.heldBy(),
                                Words.mib(cache.retainedBytes()),
                                Words.percent(share),
                                cache.dumps(),
                                cache.nativeBytes() == 0
                                        ? ""
                                        : " Of that, " + Words.mib(cache.nativeBytes()) + " is native memory.")
                        .evidence("retainedBytes", cache.retainedBytes())
                        .evidence("nativeBytes", cache.nativeBytes())
                        .evidence("shareOfLimit", share)
                        .evidence("dumps", cache.dumps())
                        .link(slice.report(REPORT))
                        .remedy(
                                "Measure its entries in bytes with sizeOf, hold it to an eighth of Runtime.maxMemory(), and load the rest on demand from disk."));
    }

    static Optional<Finding> bitmaps(FleetSlice slice, DumpComposition dumps) {
        if (!telling(dumps) || dumps.reachableBitmapShare() < DOMINANT) {
            return Optional.empty();
        }
        return Optional.of(
                slice.finding(FindingKind.HEAP_BITMAPS, Severity.MEDIUM, "Bitmaps fill the heap before Android 8")
                        .summary(
                                "They take %s, %s of the reachable heap, on average over %,d dumps.",
                                Words.mib(dumps.reachableBitmapBytes()),
                                Words.percent(dumps.reachableBitmapShare()),
                                dumps.dumps())
                        .evidence("bitmapBytes", dumps.reachableBitmapBytes())
                        .evidence("share", dumps.reachableBitmapShare())
                        .evidence("duplicateBytes", dumps.duplicateBitmapBytes())
                        .evidence("dumps", dumps.dumps())
                        .link(slice.report(REPORT))
                        .remedy(
                                "Here pixels count towards the limit. Decode on demand, at display size and as RGB_565 where opaque, or move the image-heavy screens to another process."));
    }

    static Optional<Finding> largeObjects(FleetSlice slice, DumpComposition dumps) {
        Double share = dumps.reachableLargeObjectShare();
        if (!telling(dumps) || share == null || share < DOMINANT) {
            return Optional.empty();
        }
        return Optional.of(
                slice.finding(FindingKind.LARGE_OBJECTS, Severity.MEDIUM, "Large arrays fill the heap")
                        .summary(
                                "Arrays and strings of 12 KiB or more are %s of the reachable heap, on average over %,d dumps.",
                                Words.percent(share), dumps.dumps())
                        .evidence("share", share)
                        .evidence("reachableBytes", dumps.reachableBytes())
                        .evidence("dumps", dumps.dumps())
                        .link(slice.report(REPORT))
                        .remedy(
                                "The largest retainers show who holds them. Load them on demand, map files in place of reading them, or move them to native memory or another process."));
    }

    private static boolean telling(DumpComposition dumps) {
        return dumps.dumps() >= MIN_DUMPS && requireNonNullElse(dumps.reachableShareOfLimit(), 0.0) >= FULL_ENOUGH;
    }
}
