package dev.headroom.perfetto;

/** Whether an object should be gone, and why. */
record Verdict(Leaking leaking, String reason) {
    /** Spelled as a trace prints them. */
    enum Leaking {
        YES,
        NO,
        UNKNOWN
    }

    static final Verdict UNKNOWN = new Verdict(Leaking.UNKNOWN, "");

    static Verdict leaking(String reason) {
        return new Verdict(Leaking.YES, reason);
    }

    static Verdict alive(String reason) {
        return new Verdict(Leaking.NO, reason);
    }

    boolean isLeaking() {
        return leaking == Leaking.YES;
    }

    boolean isAlive() {
        return leaking == Leaking.NO;
    }

    String label() {
        return "Leaking: " + leaking + (reason.isEmpty() ? "" : " (" + reason + ")");
    }
}
