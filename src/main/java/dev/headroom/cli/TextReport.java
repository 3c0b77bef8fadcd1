package dev.headroom.cli;

import static dev.headroom.text.ByteSizes.format;
import static java.util.Objects.requireNonNull;

import dev.headroom.cli.Outcome.SinceBaseline;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.Retainer;
import dev.headroom.heap.RootPath;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** An analysis for a person to read. The JSON has longer lists. */
public final class TextReport {
    private static final int OPENING_RETAINERS = 3;
    private static final int NAMED_HOLDERS = 3;
    private static final int RETAINERS = 10;
    private static final int CLASSES = 20;
    private static final int CACHES = 10;

    private final DumpAnalysis analysis;
    private final @Nullable SinceBaseline since;
    private final StringBuilder text = new StringBuilder();

    private TextReport(Outcome outcome) {
        analysis = outcome.analysis();
        since = outcome.since();
    }

    public static String of(DumpAnalysis analysis) {
        return of(new Outcome(analysis, null));
    }

    static String of(Outcome outcome) {
        var report = new TextReport(outcome);
        report.opening();
        report.growth();
        report.leaks();
        report.retainers();
        report.caches();
        report.bitmaps();
        report.totals();
        return report.text.toString();
    }

    /** What matters most, for a reader who goes no further. */
    private void opening() {
        line(
                "%s: %,d objects in %s, of which %s are strongly reachable\n",
                analysis.apiLevel() == null ? "Heap dump" : "Heap dump of Android API " + analysis.apiLevel(),
                analysis.objects(),
                format(analysis.heapBytes()),
                format(analysis.reachableBytes()));
        analysis.retainers().stream()
                .limit(OPENING_RETAINERS)
                .forEach(retainer -> line(
                        "%5.0f%%  %s%s, %s, held by %s",
                        percent(retainer),
                        what(retainer),
                        retainer.contents() == null ? "" : " of " + what(retainer.contents()),
                        format(retainer.retainedBytes()) + ofWhichNative(retainer.nativeBytes()),
                        inWords(retainer.holders())));
        analysis.leaks().stream()
                .max(Comparator.comparingLong(DumpAnalysis.TracedLeak::retainedBytes))
                .ifPresentOrElse(
                        worst -> line(
                                "\nLeaks: %d. The largest is of %s, and retains %s.",
                                analysis.leaks().size(), worst.leakingClass(), format(worst.retainedBytes())),
                        () -> line("\nLeaks: no watched or destroyed object is retained."));
        if (since != null) {
            String most = since.growth().stream()
                    .findFirst()
                    .filter(change -> change.deltaBytes() > 0)
                    .map(change -> " What " + inWords(change.holders()) + " held grew most.")
                    .orElse("");
            line(
                    "Growth: %s from the baseline's %s.%s",
                    signed(since.deltaBytes()), format(since.baselineReachableBytes()), most);
        }
        analysis.notes().forEach(note -> line("Note: %s", note));
    }

    private void growth() {
        if (since == null || since.growth().isEmpty()) {
            return;
        }
        heading("GROWTH");
        since.growth().stream()
                .sorted(Comparator.comparingLong(change -> -Math.abs(change.deltaBytes())))
                .limit(RETAINERS)
                .sorted(Comparator.comparingLong(change -> -change.deltaBytes()))
                .forEach(change -> {
                    line("%10s  %s", signed(change.deltaBytes()), inWords(change.holders()));
                    line(
                            "%12s%s, from %s to %s",
                            "", change.className(), format(change.baselineBytes()), format(change.retainedBytes()));
                });
    }

    private void leaks() {
        if (!analysis.leaks().isEmpty()) {
            heading("LEAKS");
        }
        for (var leak : analysis.leaks()) {
            line(
                    "\n%s × %d retains %s%s\n",
                    leak.leakingClass(),
                    leak.count(),
                    format(leak.retainedBytes()),
                    leak.library() ? " (a known library leak)" : "");
            text.append(leak.trace().indent(2));
            if (leak.advice() != null) {
                line("\n  Look at %s\n  %s", leak.reference(), leak.advice().replace(". ", ".\n  "));
            }
        }
    }

    private void retainers() {
        heading("WHAT FILLS THE HEAP");
        List<Retainer> shown = analysis.retainers().stream().limit(RETAINERS).toList();
        for (Retainer retainer : shown) {
            line("\n%10s  %s", format(retainer.retainedBytes()), retainer.heldBy());
            retainer.holders().stream().skip(1).forEach(holder -> line("%10s  %s", "and", holder));
            line(
                    "%9.1f%%  %s, retaining %s%s",
                    percent(retainer),
                    what(retainer),
                    counted(retainer.retainedObjects(), "object"),
                    ofWhichNative(retainer.nativeBytes()));
            path(retainer.path());
        }
        long rest = analysis.reachableBytes() - Retainer.heapBytes(shown);
        line("\n%10s  All else: smaller retainers, and the classes themselves", format(rest));
        line("%9.1f%%", percent(rest));
    }

    private void path(RootPath path) {
        line("%12sGC root: %s", "", path.gcRoot());
        for (var step : path.steps()) {
            line("%12s↓ %s%s", "", step.isStatic() ? "static " : "", step.label());
        }
        if (path.omittedSteps() > 0) {
            line("%12s(%,d steps in the middle are left out)", "", path.omittedSteps());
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

    /** Of the reachable Java heap. */
    private double percent(Retainer retainer) {
        return percent(retainer.retainedBytes() - retainer.nativeBytes());
    }

    private double percent(long bytes) {
        return 100.0 * bytes / Math.max(1, analysis.reachableBytes());
    }

    private static String what(Retainer retainer) {
        return what(new Retainer.Contents(retainer.className(), retainer.count()));
    }

    private static String what(Retainer.Contents objects) {
        return objects.className() + (objects.count() == 1 ? "" : " × " + objects.count());
    }

    private static String inWords(List<String> holders) {
        return holders.size() > NAMED_HOLDERS
                ? holders.get(0) + ", " + holders.get(1) + " and more"
                : String.join(" and ", holders);
    }

    private static String signed(long bytes) {
        return (bytes < 0 ? "-" : "+") + format(Math.abs(bytes));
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
