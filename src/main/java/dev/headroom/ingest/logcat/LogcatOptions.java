package dev.headroom.ingest.logcat;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.http.Refusal;
import dev.headroom.logcat.LogTimes;
import dev.headroom.query.Dimension;
import dev.headroom.query.Parameters;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** What an uploader knows that the log doesn't tell. */
record LogcatOptions(@Nullable Long growthLimitBytes, String appVersion, LogTimes times) {
    static LogcatOptions of(Parameters parameters, Instant now) {
        Long limit = parameters.growthLimit();
        String version = requireNonNullElse(parameters.name("appVersion"), Dimension.UNKNOWN);
        int year = parameters.integer("year", 1970, now.atOffset(ZoneOffset.UTC).getYear() + 1, 0);
        ZoneId zone = zone(requireNonNullElse(parameters.text("zone"), "UTC"));
        parameters.end();
        return new LogcatOptions(limit, version, new LogTimes(year == 0 ? null : year, zone, now));
    }

    private static ZoneId zone(String text) {
        try {
            // An offset's unescaped + arrives as a space.
            return ZoneId.of(text.matches("\\d.*") ? "+" + text : text.replace(' ', '+'));
        } catch (DateTimeException e) {
            throw Refusal.badRequest(
                    "zone takes a name such as Europe/Berlin or an offset such as -08:00, not '" + text + "'.");
        }
    }
}
