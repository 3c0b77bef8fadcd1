package dev.headroom.ingest.json;

import static dev.headroom.ingest.BadEvent.required;
import static java.util.Objects.requireNonNull;

import dev.headroom.art.OomMessages;
import dev.headroom.http.Body;
import dev.headroom.http.Text;
import dev.headroom.ingest.BadEvent;
import dev.headroom.ingest.Rejection;
import dev.headroom.leakcanary.LeakCanaryText;
import dev.headroom.telemetry.Exit;
import dev.headroom.telemetry.LeakAnalysis;
import dev.headroom.telemetry.Oom;
import dev.headroom.text.UnreadableTextException;
import org.jspecify.annotations.Nullable;

/** Reads each kind of rare event from its JSON object. Unknown fields are skipped, since SDKs outlive servers. */
public final class EventJson {
    static final int MAX_LINE = 4096;
    static final int MAX_STACK_TRACE = 64 << 10;
    static final int MAX_LEAK_TEXT = 1 << 20;

    private EventJson() {}

    static Oom oom(JsonFields in) {
        Long at = null;
        Boolean fatal = null;
        String message = null, stackTrace = null, screen = null;
        while (in.nextField()) {
            switch (in.field()) {
                case "at" -> at = in.time();
                case "message" -> message = in.clipped(MAX_LINE);
                case "stackTrace" -> stackTrace = in.clipped(Body.MAX_BYTES);
                case "fatal" -> fatal = in.flag();
                case "screen" -> screen = in.clipped(Text.MAX_NAME);
                default -> in.skip();
            }
        }
        return oom(required(at, "at"), message, stackTrace, fatal == null || fatal, screen);
    }

    /** The OOM may be a long trace's last cause, so the trace is read whole and cut afterwards. */
    public static Oom oom(
            long at, @Nullable String message, @Nullable String stackTrace, boolean fatal, @Nullable String screen) {
        Oom oom = OomMessages.parse(at, message, stackTrace, fatal, screen);
        return new Oom(
                at,
                oom.kind(),
                oom.requestedBytes(),
                oom.growthLimitBytes(),
                oom.message() == null ? null : Text.clipped(oom.message(), MAX_LINE),
                oom.stackTrace() == null ? null : Text.clipped(oom.stackTrace(), MAX_STACK_TRACE),
                fatal,
                screen == null || screen.isBlank() ? null : Text.name(screen));
    }

    static Exit exit(JsonFields in) {
        Long at = null;
        Integer reason = null, status = null, importance = null;
        String description = null;
        while (in.nextField()) {
            switch (in.field()) {
                case "at" -> at = in.time();
                case "reason" -> reason = in.integer();
                case "status" -> status = in.integer();
                case "importance" -> importance = in.integer();
                case "description" -> description = in.clipped(MAX_LINE);
                default -> in.skip();
            }
        }
        return new Exit(required(at, "at"), reason, status, importance, description);
    }

    static LeakAnalysis leakReport(JsonFields in) {
        Long at = null;
        String text = null;
        while (in.nextField()) {
            switch (in.field()) {
                case "at" -> at = in.time();
                case "text" -> text = in.text(MAX_LEAK_TEXT);
                default -> in.skip();
            }
        }
        try {
            return new LeakAnalysis(required(at, "at"), LeakCanaryText.parse(required(text, "text")));
        } catch (UnreadableTextException e) {
            throw new BadEvent(Rejection.Kind.UNREADABLE, requireNonNull(e.getMessage()));
        }
    }
}
