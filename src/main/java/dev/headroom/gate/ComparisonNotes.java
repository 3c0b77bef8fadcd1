package dev.headroom.gate;

import dev.headroom.reports.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What a reader should know about a comparison, beside its verdict. */
final class ComparisonNotes {
    /** From this gap between a class's shares of the two sides, their plain rates mislead. */
    private static final double NOTABLE_GAP = 0.1;

    private ComparisonNotes() {}

    static List<String> of(DeathReader.Deaths deaths, PeakReader.Peaks peaks, Instant from, long debugSessions) {
        DeathTable ooms = deaths.ooms();
        PairedCounts compared = ooms.compared(ooms.deviceClasses());
        List<String> notes = new ArrayList<>();
        deviceMix(ooms, compared).ifPresent(notes::add);
        if (compared.hasBoth() && !ooms.sharesDays()) {
            notes.add(
                    "The two share no day, or hardly any sessions on one, so different days are compared. Whatever else changed between those days counts for or against the candidate.");
        }
        count(notes, repeats(ooms), "OOMs left out because their install had already died that day: %,d.");
        count(
                notes,
                repeats(deaths.kills()),
                "Kills left out because their install had already been killed that day: %,d.");
        count(
                notes,
                deaths.anonymous(),
                "Deaths without an install id: %,d. Each counts in full, so a crash loop among them could decide the verdict.");
        count(notes, debugSessions, "Sessions of debug builds left out: %,d. Name an environment to compare those.");
        if (peaks.sampled()) {
            notes.add(Words.format(
                    "Peaks are compared on a sample of about %,d sessions a side, with %,d of a rare class.",
                    PeakReader.PEAKS_A_SIDE, PeakReader.PEAKS_A_CLASS));
        }
        if (peaks.from().isAfter(from)) {
            notes.add("Peaks are compared only for the sessions since " + peaks.from()
                    + ", since older ones have expired.");
        }
        return notes;
    }

    private static Optional<String> deviceMix(DeathTable ooms, PairedCounts compared) {
        record Shares(String deviceClass, double baseline, double candidate) {
            double gap() {
                return Math.abs(baseline - candidate);
            }
        }
        return ooms.allClasses().stream()
                .map(name -> {
                    PairedCounts own = ooms.compared(List.of(name));
                    return new Shares(
                            name,
                            (double) own.baseline().sessions()
                                    / Math.max(1, compared.baseline().sessions()),
                            (double) own.candidate().sessions()
                                    / Math.max(1, compared.candidate().sessions()));
                })
                .max(Comparator.comparingDouble(Shares::gap))
                .filter(widest -> widest.gap() >= NOTABLE_GAP)
                .map(widest -> Words.format(
                        "The device mix differs: %s has %s of the baseline's sessions and %s of the candidate's. Each ratio compares within classes, so it is not the quotient of the plain figures.",
                        widest.deviceClass(), Words.percent(widest.baseline()), Words.percent(widest.candidate())));
    }

    private static long repeats(DeathTable deaths) {
        PairedCounts all = deaths.total(deaths.allClasses());
        return all.baseline().repeats() + all.candidate().repeats();
    }

    private static void count(List<String> notes, long count, String template) {
        if (count > 0) {
            notes.add(Words.format(template, count));
        }
    }
}
