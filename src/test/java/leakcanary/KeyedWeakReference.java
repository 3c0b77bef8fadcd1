package leakcanary;

import java.lang.ref.WeakReference;

/** Marks an object as leaking in a desktop JVM's dump. Shark knows this class by its name and fields. */
public final class KeyedWeakReference extends WeakReference<Object> {
    public final String key;

    public KeyedWeakReference(Object watched, String key) {
        super(watched);
        this.key = key;
    }
}
