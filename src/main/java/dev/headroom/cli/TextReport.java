package dev.headroom.cli;

import static dev.headroom.text.ByteSizes.format;
import static java.util.Objects.requireNonNull;

import dev.headroom.heap.DumpAnalysis;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An analysis for a person to read. The JSON has longer lists. */
public final class TextReport {
    private static final int RETAINERS = 10;
    private static final int CLASSES = 20;
    private static final int CACHES = 10;

    private final DumpAnalysis analysis;
    private final StringBuilder text = new StringBuilder();

    private TextReport(DumpAnalysis analysis) {
        this.analysis = analysis;
    }

    public static String of(DumpAnalysis analysis) {
        var report = new TextReport(analysis);
        report.summary();
        report.leaks();
        report.retainers();
        report.caches();
        report.bitmaps();
        report.totals();
        return report.text.toString();
    }

    private void summary() {
        line(
                "%s: %,d objects in %s, of which %s are strongly reachable",
                analysis.apiLevel() == null ? "Heap dump" : "Heap dump of Android API " + analysis.apiLevel(),
                analysis.objects(),
                format(analysis.heapBytes()),
                format(analysis.reachableBytes()));
        analysis.notes().forEach(note -> line("Note: %s", note));
    }

    private void leaks() {
        heading(analysis.leaks().isEmpty() ? "NO LEAKS" : "LEAKS");
        for (var leak : analysis.leaks()) {
            line(
                    "\n%s × %d retains %s%s\n",
                    leak.leakingClass(),
                    leak.count(),
                    format(leak.retainedBytes()),
                    leak.library() ? " (a known library leak)" : "");
            text.append(leak.trace().indent(2));
        }
    }

    private void retainers() {
        heading("WHAT FILLS THE HEAP");
        for (var retainer : analysis.retainers().stream().limit(RETAINERS).toList()) {
            long onHeap = retainer.retainedBytes() - retainer.nativeBytes();
            line("\n%10s  %s", format(retainer.retainedBytes()), retainer.heldBy());
            line(
                    "%9.1f%%  %s%s, retaining %s%s",
                    100.0 * onHeap / Math.max(1, analysis.reachableBytes()),
                    retainer.className(),
                    retainer.count() == 1 ? "" : " × " + retainer.count(),
                    counted(retainer.retainedObjects(), "object"),
                    ofWhichNative(retainer.nativeBytes()));
            line("%12sGC root: %s", "", retainer.path().gcRoot());
            for (var step : retainer.path().steps()) {
                line("%12s↓ %s%s", "", step.isStatic() ? "static " : "", step.label());
            }
            if (retainer.path().omittedSteps() > 0) {
                line(
                        "%12s(%,d steps in the middle are left out)",
                        "", retainer.path().omittedSteps());
            }
        }
    }

    private void caches() {
        if (analysis.lruCaches().isEmpty()) {
            return;
        }
        heading(
                analysis.growthLimitBytes() == null
                        ? "LRU CACHES (--growth-limit adds their shares of it)"
                        : "LRU CACHES");
        for (var cache : analysis.lruCaches().stream().limit(CACHES).toList()) {
            Double share = cache.shareOfGrowthLimit();
            line(
                    "%10s  %s%s%s",
                    format(cache.retainedBytes()),
                    cache.heldBy(),
                    share == null ? "" : String.format(Locale.ROOT, ", %.1f%% of the growth limit", 100 * share),
                    ofWhichNative(cache.nativeBytes()));
        }
    }

    private void bitmaps() {
        var bitmaps = analysis.bitmaps();
        if (bitmaps.count() == 0) {
            return;
        }
        heading("BITMAPS");
        line(
                "%10s  in %s%s",
                format(bitmaps.bytes()), counted(bitmaps.count(), "bitmap"), ofWhichNative(bitmaps.nativeBytes()));
        Long duplicateBytes = bitmaps.duplicateBytes();
        if (duplicateBytes != null && duplicateBytes > 0) {
            line("%10s  in %s", format(duplicateBytes), counted(requireNonNull(bitmaps.duplicates()), "duplicate"));
        }
        bitmaps.sizes()
                .forEach(size ->
                        line("%10s  in %,d of %d×%d", format(size.bytes()), size.count(), size.width(), size.height()));
    }

    private void totals() {
        heading("SPACES");
        analysis.spaces()
                .forEach(space -> line("%10s  %,11d  %s", format(space.bytes()), space.objects(), space.name()));
        heading("CLASSES");
        analysis.classes().stream()
                .limit(CLASSES)
                .forEach(total -> line("%10s  %,11d  %s", format(total.bytes()), total.count(), total.className()));
    }

    private static String counted(int count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    private static String ofWhichNative(long bytes) {
        return bytes == 0 ? "" : " (" + format(bytes) + " native)";
    }

    private void heading(String title) {
        line("\n%s", title);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not among the dependencies.
    private void line(String pattern, @Nullable Object... values) {
        text.append(String.format(Locale.ROOT, pattern, values)).append('\n');
    }
}
