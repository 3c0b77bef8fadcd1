package dev.headroom.sdk;

/** How much a process matters to the user, in the four steps by which Google Play judges its memory. */
enum ProcessState {
    FOREGROUND("foreground"),

    /** Running something that the user perceives, such as playback or navigation. */
    SERVICE("service"),

    BACKGROUND("background"),

    /** Idle, and kept only for a quick return. Android may freeze or kill it at any time. */
    CACHED("cached");

    /** Its name in a batch. */
    final String label;

    ProcessState(String label) {
        this.label = label;
    }

    /** From {@code RunningAppProcessInfo.importance}, whose values do not ascend in the order of these states. */
    static ProcessState ofImportance(int importance) {
        switch (importance) {
            case 100: // FOREGROUND
            case 200: // VISIBLE
                return FOREGROUND;
            case 125: // FOREGROUND_SERVICE
            case 130: // PERCEPTIBLE, for an app that targets less than API 26
            case 230: // PERCEPTIBLE
                return SERVICE;
            default:
                return importance >= 400 ? CACHED : BACKGROUND;
        }
    }
}
