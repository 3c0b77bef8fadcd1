package android.os;

/** Stands in for the class of API 36 and later, which Robolectric cannot load on JDK 17. */
public final class ProfilingTrigger {
    public static final class Builder {
        private final int type;

        public Builder(int type) {
            this.type = type;
        }

        public ProfilingTrigger build() {
            return new ProfilingTrigger(type);
        }
    }

    private final int type;

    private ProfilingTrigger(int type) {
        this.type = type;
    }

    public int getTriggerType() {
        return type;
    }
}
