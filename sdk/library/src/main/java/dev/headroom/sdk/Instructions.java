package dev.headroom.sdk;

import java.io.File;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the server last told this install: whether to run, at what sample rate, and whether it wants heap graphs. They
 * are kept in the spool, so that they hold from the first moment of the next start and in the app's other processes.
 */
final class Instructions {
    /** A session that the server has silenced sends no batch, so it asks this often whether that still holds. */
    static final long ASK_INTERVAL_MILLIS = 3_600_000;

    // {"stored":3,"sdk":{"enabled":true,"sampleRate":0.25,"wantsHeapGraphs":true},"rejected":[]}
    private static final Pattern IN_ANSWER = Pattern.compile("\"sdk\"\\s*:\\s*(\\{[^}]*\\})");
    private static final Pattern RATE = Pattern.compile("\"sampleRate\":(\\d+(?:\\.\\d+)?(?:[eE][-+]?\\d+)?)");

    private final Spool spool;

    /** The server's object on one line, and on a second the app's version if graphs of that are wanted. */
    private volatile @Nullable String text;

    private volatile boolean heard;

    /** Does no I/O. The first question does. */
    Instructions(Spool spool) {
        this.spool = spool;
    }

    boolean enabled() {
        return !settingsIn(text()).contains("\"enabled\":false");
    }

    /** The most that the server allows, whatever the app's own rate. */
    double sampleRate() {
        Matcher rate = RATE.matcher(settingsIn(text()));
        return !enabled() ? 0 : rate.find() ? Double.parseDouble(rate.group(1)) : 1;
    }

    boolean wantGraphsOf(@Nullable String appVersion) {
        return enabled() && text().endsWith("\n" + appVersion);
    }

    /** Whether the wish for graphs is from an answer to this session, and not from some time ago. */
    boolean wishIsFresh() {
        return heard;
    }

    /** Takes in what another process has heard. */
    void reload() {
        try {
            text = SharedText.read(file());
        } catch (IOException e) {
            Log.failed(e);
            text = text == null ? "" : text;
        }
    }

    /**
     * An answer without instructions is an older server's, which restrains nothing and wants no graphs.
     *
     * @param appVersion null unless the answer is to a batch of the version that is running, which alone says whether
     *     graphs of that version are wanted
     */
    void hear(String answer, @Nullable String appVersion) {
        Matcher found = IN_ANSWER.matcher(answer);
        String settings = found.find() ? found.group(1).replaceAll("\\s", "") : "";
        String wish = settings.contains("\"wantsHeapGraphs\":true") ? "\n" + appVersion : "";
        SharedText.Change change = before -> settings
                + (appVersion != null
                        ? wish
                        : before.substring(settingsIn(before).length()));
        try {
            text = SharedText.update(file(), change);
        } catch (IOException e) {
            // On a full disk they hold for this process.
            Log.failed(e);
            text = change.apply(text());
        }
        heard |= appVersion != null;
    }

    /** True at most once an interval for all the app's processes, by the file's time, and only under a restraint. */
    boolean takeTurnToAsk() throws IOException {
        File file = file();
        long now = System.currentTimeMillis();
        return sampleRate() < 1
                && Math.abs(now - file.lastModified()) >= ASK_INTERVAL_MILLIS
                && file.setLastModified(now);
    }

    private String text() {
        if (text == null) {
            reload();
        }
        return String.valueOf(text);
    }

    private static String settingsIn(String text) {
        return text.split("\n", -1)[0];
    }

    private File file() throws IOException {
        return new File(spool.folder(), Spool.INSTRUCTIONS);
    }
}
