package dev.headroom.sdk;

import java.io.File;

/** Reads what Linux's {@code /proc/self} says, which costs far less than asking Android for the PSS. */
final class ProcStatus {
    static final File SELF = new File("/proc/self");

    private final File statusFile;
    private final File commandLineFile;
    private final byte[] buffer = new byte[4_096];

    ProcStatus(File folder) {
        statusFile = new File(folder, "status");
        commandLineFile = new File(folder, "cmdline");
    }

    /** Kernels before 4.5 have no {@code RssAnon}, and other systems no such file. What is missing is left out. */
    void addTo(Line snapshot) {
        String status = Streams.readText(statusFile, buffer);
        long anonymous = field(status, "\nRssAnon:");
        long swapped = Math.max(0, field(status, "\nVmSwap:"));
        snapshot.number("anonBytes", anonymous < 0 ? Line.UNKNOWN : (anonymous + swapped) * 1024)
                .number("virtualBytes", field(status, "\nVmSize:") * 1024)
                .number("threads", field(status, "\nThreads:"));
    }

    /** The manifest's name for a process, from a {@code cmdline} such as {@code com.example.shop:push} and NULs. */
    String processName(String packageName) {
        String commandLine = Streams.readText(commandLineFile, new byte[512]);
        int end = commandLine.indexOf('\0');
        String name = end < 0 ? commandLine : commandLine.substring(0, end);
        if (name.isEmpty() || name.equals(packageName)) {
            return "main";
        }
        return name.startsWith(packageName + ":") ? name.substring(packageName.length() + 1) : name;
    }

    private static long field(String status, String label) {
        int start = status.indexOf(label);
        int end = status.indexOf('\n', start + 1);
        if (start < 0 || end < 0) {
            return Line.UNKNOWN;
        }
        long value = 0;
        for (int i = start + label.length(); i < end; i++) {
            int digit = Character.digit(status.charAt(i), 10);
            value = digit < 0 ? value : value * 10 + digit;
        }
        return value;
    }
}
