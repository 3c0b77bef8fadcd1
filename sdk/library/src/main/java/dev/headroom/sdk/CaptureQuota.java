package dev.headroom.sdk;

import java.io.File;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one install pays at most, in all its processes: one capture a day, and five of each version. */
final class CaptureQuota {
    static final int A_VERSION = 5;

    /** The time of the last capture, how many its version has had, and that version: {@code 1799081329841 2 8.4.1}. */
    private static final Pattern SPENT = Pattern.compile("(?s)(\\d{1,18}) (\\d{1,9}) (.*)");

    private final Session session;

    CaptureQuota(Session session) {
        this.session = session;
    }

    boolean hasRoom() throws IOException {
        String spent = SharedText.read(file());
        return !afterOneMore(spent).equals(spent);
    }

    /** Returns whether there was room. A capture counts even if it then fails, since the attempt is what costs. */
    boolean take() throws IOException {
        boolean[] taken = {false};
        SharedText.update(file(), spent -> {
            String after = afterOneMore(spent);
            taken[0] = !after.equals(spent);
            return after;
        });
        return taken[0];
    }

    /** The same text if there is no room. A clock that is set back does not hold captures up for more than two days. */
    private String afterOneMore(String spent) {
        long now = session.platform.wallMillis();
        String version = String.valueOf(session.facts().appVersion);
        Matcher last = SPENT.matcher(spent);
        boolean any = last.matches();
        int count = any && version.equals(last.group(3)) ? Integer.parseInt(last.group(2)) : 0;
        boolean today = any && Math.abs(now - Long.parseLong(last.group(1))) < Worker.DAY_MILLIS;
        return today || count >= A_VERSION ? spent : now + " " + (count + 1) + " " + version;
    }

    private File file() throws IOException {
        return new File(session.spool.folder(), Spool.CAPTURE_QUOTA);
    }
}
