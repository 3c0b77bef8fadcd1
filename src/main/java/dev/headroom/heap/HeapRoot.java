package dev.headroom.heap;

/**
 * A GC root.
 *
 * @param id that of the held object, which the dump may lack
 * @param thread the serial number of its thread, for a thread or one of its local variables
 */
public record HeapRoot(Kind kind, long id, int thread) {
    /** For a local variable whose thread the format does not tell. It holds only what nothing else does. */
    public static final int UNKNOWN_THREAD = Integer.MIN_VALUE;

    /** The first nine are those that LeakCanary starts from, in its words. */
    public enum Kind {
        JNI_GLOBAL("Global variable in native code"),
        JNI_LOCAL("Local variable in native code"),
        JAVA_FRAME("Java local variable"),
        NATIVE_STACK("Input or output parameters in native code"),
        STICKY_CLASS("System class"),
        THREAD_BLOCK("Thread block"),
        MONITOR_USED("Monitor"),
        THREAD_OBJECT("Thread object"),
        JNI_MONITOR("Root JNI monitor"),
        INTERNED_STRING("Interned string"),
        FINALIZING("Finalizer queue"),
        DEBUGGER("Debugger"),
        REFERENCE_CLEANUP("Reference cleanup"),
        VM_INTERNAL("Internal to the runtime"),
        UNKNOWN("Unknown");

        final String description;

        Kind(String description) {
            this.description = description;
        }

        public boolean startsLeakTraces() {
            return compareTo(JNI_MONITOR) <= 0;
        }
    }
}
