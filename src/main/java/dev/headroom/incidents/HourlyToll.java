package dev.headroom.incidents;

/** A slice's deaths hour by hour, beside those that were expected. */
final class HourlyToll {
    /** Rates drift from day to day with nothing wrong, so a rise is measured from this much above its history. */
    private static final double USUAL_DRIFT = 1.1;

    /**
     * Rises are sought above these multiples of the mean: long and mild ones at the first, short and steep at the last.
     */
    private static final double[] LEVELS = {1, 1.6, 3, 8};

    /** Running sums: the element at an hour holds all the hours before it. */
    private final double[] deaths;

    private final double[] expected;

    /** Of the expected deaths, where they are estimated from a sample of the survivors. */
    private final double[] variance;

    HourlyToll(double[] deathsByHour, double[] expectedByHour) {
        this(deathsByHour, expectedByHour, new double[deathsByHour.length]);
    }

    HourlyToll(double[] deathsByHour, double[] expectedByHour, double[] varianceByHour) {
        variance = runningSums(varianceByHour);
        deaths = runningSums(deathsByHour);
        expected = runningSums(expectedByHour);
    }

    int hours() {
        return deaths.length - 1;
    }

    Toll in(Stretch stretch) {
        return new Toll(
                deaths[stretch.to()] - deaths[stretch.from()], expected[stretch.to()] - expected[stretch.from()]);
    }

    /** A stretch, and the evidence that deaths rose in it. */
    record Rise(Stretch stretch, double evidence) {}

    /**
     * The stretch that stands out most from the hours before it.
     *
     * <p>Trying every pair of hours for every slice would take too long. But the best stretch is always the one that
     * sums highest above some level, and for a given level one pass finds that. So a few levels are tried, and then the
     * level that best separates the winner from its history.
     *
     * @param history whose earlier hours to compare with: this one's, unless its slice is new
     */
    Rise strongestRise(HourlyToll history, int firstOnset) {
        double mean = history.in(new Stretch(0, hours())).ratio();
        var best = new Rise(new Stretch(hours(), hours()), 0);
        for (double level : LEVELS) {
            best = stronger(best, highestAbove(level * mean, firstOnset), history);
        }
        if (best.evidence() == 0) {
            return best;
        }
        double high = in(best.stretch()).ratio();
        double low = Math.min(high / 2, history.in(best.stretch().history()).ratioDrawnTo(mean, 1));
        return stronger(best, highestAbove((high - low) / Math.log(high / low), firstOnset), history);
    }

    /** The evidence that a stretch was worse than the hours before it. */
    double evidenceOfRise(Stretch stretch, HourlyToll history) {
        Toll during = in(stretch);
        Toll before = history.in(stretch.history());
        double evidence = new Toll(during.deaths(), USUAL_DRIFT * during.expected()).evidenceOfRiseOver(before);
        return evidence > 0 ? evidence * trustInSample(stretch, before.ratioDrawnTo(1, 1)) : 0;
    }

    /**
     * The share of the evidence that is left because the survivors are a sample. Among thousands of small slices, some
     * have by chance hardly any survivor in it, and look deadly. So the deaths are weighed against the survivors that
     * were really read, as two counts, and that is compared with taking the expected deaths as exact.
     *
     * @param level the usual ratio of deaths to expected ones
     */
    double trustInSample(Stretch stretch, double level) {
        Toll during = in(stretch);
        double deathsPerRow = level * expectedOfUnread(stretch);
        double ifExact = new Toll(during.deaths(), level * during.expected()).evidenceOfExcess();
        if (deathsPerRow < 1e-6 || ifExact < 1e-6) {
            return 1;
        }
        var rows = new Toll(level * during.expected() / deathsPerRow, 1);
        return new Toll(during.deaths(), deathsPerRow).evidenceOfRiseOver(rows) / ifExact;
    }

    /** The deaths to expect of the sessions that the sample leaves out for each one that it has. */
    double expectedOfUnread(Stretch stretch) {
        return (variance[stretch.to()] - variance[stretch.from()]) / in(stretch).expected();
    }

    /** Whether the same hours of earlier days were as bad as this stretch. */
    boolean isDailyRhythm(Stretch stretch, HourlyToll history, double dispersion) {
        var strata = new Strata(24);
        for (int hour = 0; hour < stretch.to(); hour++) {
            boolean during = stretch.contains(hour);
            Toll toll = (during ? this : history).in(new Stretch(hour, hour + 1));
            strata.add(hour % 24, during, toll.deaths(), toll.expected());
        }
        return strata.explainTheRise(dispersion);
    }

    private Rise stronger(Rise best, Stretch other, HourlyToll history) {
        double evidence = evidenceOfRise(other, history);
        return evidence > best.evidence() ? new Rise(other, evidence) : best;
    }

    /** Kadane's algorithm. Of equal stretches it takes the shortest. */
    private Stretch highestAbove(double level, int firstOnset) {
        int from = hours();
        int to = hours();
        double highest = 0;
        int lowestAt = firstOnset;
        double lowest = Double.POSITIVE_INFINITY;
        for (int hour = firstOnset; hour <= hours(); hour++) {
            double sum = deaths[hour] - level * expected[hour];
            if (sum <= lowest) {
                lowest = sum;
                lowestAt = hour;
            } else if (sum - lowest > highest) {
                highest = sum - lowest;
                from = lowestAt;
                to = hour;
            }
        }
        return new Stretch(from, to);
    }

    private static double[] runningSums(double[] values) {
        double[] sums = new double[values.length + 1];
        for (int i = 0; i < values.length; i++) {
            sums[i + 1] = sums[i] + values[i];
        }
        return sums;
    }
}
