package dev.headroom.example;

import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The command line. */
record Arguments(
        Mode mode,
        String url,
        String key,
        String version,
        @Nullable File folder,
        long millis,
        boolean dump,
        boolean capture) {

    enum Mode {
        HEALTHY,
        LEAK,
        HOARD
    }

    static final String USAGE = """
            Usage: java -Xmx256m -jar headroom-example.jar healthy|leak|hoard URL INGEST_KEY [options]
              healthy         runs for a while, and exits with 0
              leak            fills the heap, and dies of an OutOfMemoryError with 1
              hoard           does the same through another field
              --capture       lets the SDK capture the heap, which the install's next run uploads
              --dump          has LeakCanary watch the galleries, and uploads a heap dump on the way
              --millis=N      about how long it lives (5000)
              --version=NAME  the app version that it reports (1.0)
              --folder=PATH   the spool, which stands for one install (below ~/.headroom-sdk)""";

    static Arguments parse(String... args) {
        if (args.length < 3 || !Set.of("healthy", "leak", "hoard").contains(args[0])) {
            throw new IllegalArgumentException("Give a mode, the server's URL and an ingest key.");
        }
        String version = "1.0";
        File folder = null;
        long millis = 5_000;
        boolean dump = false;
        boolean capture = false;
        for (String option : List.of(args).subList(3, args.length)) {
            String value = option.substring(option.indexOf('=') + 1);
            if (option.equals("--dump")) {
                dump = true;
            } else if (option.equals("--capture")) {
                capture = true;
            } else if (option.matches("--millis=\\d{1,8}")) {
                millis = Long.parseLong(value);
            } else if (option.matches("--version=.+")) {
                version = value;
            } else if (option.matches("--folder=.+")) {
                folder = new File(value);
            } else {
                throw new IllegalArgumentException("Cannot read the option " + option);
            }
        }
        return new Arguments(
                Mode.valueOf(args[0].toUpperCase(Locale.ROOT)),
                args[1],
                args[2],
                version,
                folder,
                millis,
                dump,
                capture);
    }
}
