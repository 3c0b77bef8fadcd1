package dev.headroom.logcat;

import java.util.stream.Collectors;

/** Writes logs in logcat's threadtime format. */
final class LogLines {
    private LogLines() {}

    /** Each line of a message, logged so many seconds after 14:00 on 22 March. */
    static String at(int second, int pid, String tag, String message) {
        String header = "03-22 14:%02d:%02d.000 %5d %5d I %s: ".formatted(second / 60, second % 60, pid, pid, tag);
        return message.lines().map(line -> header + line + "\n").collect(Collectors.joining());
    }
}
