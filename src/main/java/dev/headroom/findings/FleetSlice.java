package dev.headroom.findings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.query.Dimension;
import dev.headroom.query.Query;
import dev.headroom.rollup.Measure;
import dev.headroom.rollup.SessionCounts;
import dev.headroom.rollup.Summary;
import dev.headroom.telemetry.DeviceClass;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** One device class within a query, or all of them, and its rollups. */
record FleetSlice(Query query, String deviceClass, Summary summary) {
    /** With fewer sessions, one odd device could make a finding. */
    static final int MIN_SESSIONS = 30;

    private static final String FLEET = "";

    /** All of some classes together. Of their rollups it has only the counts of sessions. */
    static FleetSlice fleet(List<FleetSlice> classes, Query query) {
        var summary = new Summary();
        classes.forEach(slice -> summary.of(Measure.SESSIONS).add(slice.summary.of(Measure.SESSIONS)));
        return new FleetSlice(query, FLEET, summary);
    }

    boolean isFleet() {
        return deviceClass.equals(FLEET);
    }

    /** With one more filter, which its links then carry. The rollups stay those of the whole. */
    FleetSlice where(Dimension dimension, String value) {
        return new FleetSlice(query.where(dimension, List.of(value)), deviceClass, summary);
    }

    /** A class that has only heap dumps has no rollups. */
    static FleetSlice among(List<FleetSlice> classes, Query query, String deviceClass) {
        return classes.stream()
                .filter(slice -> slice.deviceClass.equals(deviceClass))
                .findAny()
                .orElseGet(() -> new FleetSlice(query, deviceClass, new Summary()));
    }

    long sessions() {
        return summary.of(Measure.SESSIONS).count(SessionCounts.ALL);
    }

    /** Null for the classes {@code unknown} and {@code other}. */
    @Nullable
    Long limitBytes() {
        return deviceClass.endsWith("M")
                ? Long.parseLong(deviceClass.substring(0, deviceClass.length() - 1)) * DeviceClass.MIB
                : null;
    }

    Finding.Draft finding(FindingKind kind, Finding.Severity severity, String title) {
        return new Finding.Draft(this, kind, severity, title);
    }

    /** The path of a report, for this class and with the query's window and filters. */
    String report(String resource) {
        return (isFleet() ? this : where(Dimension.DEVICE_CLASS, deviceClass)).query.link(resource);
    }

    String session(String id) {
        return "/api/v1/apps/" + query.app().id() + "/sessions/" + UriUtils.encode(id, UTF_8);
    }
}
