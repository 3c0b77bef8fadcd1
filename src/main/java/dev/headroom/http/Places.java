package dev.headroom.http;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Places for long requests, such as uploads. No app gets them all, so its slow ones never shut out another's. */
public final class Places {
    private final int inAll;
    private final int perApp;
    /** The app in each place that is taken. */
    private final List<Integer> taken = new ArrayList<>();

    public Places(int inAll, int perApp) {
        this.inAll = inAll;
        this.perApp = perApp;
    }

    /** After true, the caller must {@link #leave}. */
    public synchronized boolean tryTake(int appNumber) {
        return taken.size() < inAll && Collections.frequency(taken, appNumber) < perApp && taken.add(appNumber);
    }

    public synchronized void leave(int appNumber) {
        taken.remove(Integer.valueOf(appNumber));
    }
}
