package dev.headroom.incidents;

/** Some deaths, beside the number that was expected. Evidence is a natural logarithm of a likelihood ratio. */
record Toll(double deaths, double expected) {
    double ratio() {
        return expected > 0 ? deaths / expected : 0;
    }

    double excess() {
        return deaths - expected;
    }

    /** The evidence that the true rate is above the expected one, taking that as exact. */
    double evidenceOfExcess() {
        return ratio() > 1 ? timesLog(deaths, ratio()) - excess() : 0;
    }

    /**
     * The evidence that its ratio is above that of an earlier toll. Without a change, each death would fall on either
     * side in proportion to the expected ones. A short history therefore proves little, as it should.
     */
    double evidenceOfRiseOver(Toll before) {
        if (before.expected <= 0 || ratio() <= before.ratio()) {
            return 0;
        }
        double pooled = (deaths + before.deaths) / (expected + before.expected);
        return timesLog(deaths, ratio() / pooled) + timesLog(before.deaths, before.ratio() / pooled);
    }

    /** The ratio, drawn towards one that so many further deaths would have shown. */
    double ratioDrawnTo(double usual, double weightInDeaths) {
        return (deaths + weightInDeaths) / (expected + weightInDeaths / usual);
    }

    private static double timesLog(double count, double ratio) {
        return count > 0 ? count * Math.log(ratio) : 0;
    }
}
