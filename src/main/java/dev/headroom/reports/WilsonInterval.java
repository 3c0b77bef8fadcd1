package dev.headroom.reports;

/** Wilson's 95% interval of a proportion. Commons Statistics has it too, but only for counts that fit an int. */
record WilsonInterval(double low, double high) {
    private static final double Z = 1.959963984540054;

    static WilsonInterval of(double hits, double trials) {
        double middle = (hits + Z * Z / 2) / (trials + Z * Z);
        double reach = Z * Math.sqrt(hits * (trials - hits) / trials + Z * Z / 4) / (trials + Z * Z);
        return new WilsonInterval(hits == 0 ? 0 : middle - reach, hits == trials ? 1 : middle + reach);
    }
}
