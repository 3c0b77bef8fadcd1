package dev.headroom.logcat;

import dev.headroom.text.TextFile;
import java.io.IOException;
import java.io.InputStream;

/** Streams a logcat file of any size and format, and tells a listener what its processes did with their heaps. */
public final class LogcatReader {
    private LogcatReader() {}

    /**
     * Reads to the end, in bounded memory.
     *
     * @param in text or Android Studio's export, plain or gzip; left open
     * @param appId the app whose processes matter even if the log tells nothing of their heaps
     * @throws UnreadableTextException if the file is damaged or has nothing of use; discard what the listener got
     */
    public static LogcatSummary read(InputStream in, String appId, LogTimes times, LogcatListener listener)
            throws IOException {
        var clock = new LogClock(times);
        var output = new LogOutput(listener, appId);
        var processes = new LogProcesses(output, clock);
        long lines = TextFile.read(in, file -> {
            if (StudioExport.startsWith(file.head(4096))) {
                return StudioExport.read(file.reader(), clock, processes::accept);
            }
            var prefixes = new LogPrefixes(clock);
            for (String text = file.nextLine(); text != null; text = file.nextLine()) {
                LogLine line = prefixes.read(text);
                if (line != null) {
                    processes.accept(line);
                }
            }
            return file.lineNumber();
        });
        processes.endAll();
        return output.summary(lines, clock.correction());
    }
}
