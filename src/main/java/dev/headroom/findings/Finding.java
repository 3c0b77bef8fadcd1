package dev.headroom.findings;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.headroom.reports.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cause to fix. Its {@code deviceClass}, {@code summary}, {@code evidence} and {@code link} are those of the class
 * where it is worst.
 *
 * @param deviceClass null where it is of the whole fleet
 * @param subject what it is about, where a rule can fire on several things: a screen, a leak's signature, a class
 * @param summary the evidence in words
 * @param sessions how many it concerns, which ranks findings of one severity
 * @param link the REST path of the data
 * @param classes each device class that it holds on, worst first
 * @param culprit the screen whose own finding may explain this one
 */
record Finding(
        FindingKind kind,
        Severity severity,
        @Nullable String deviceClass,
        @Nullable String subject,
        String title,
        String summary,
        long sessions,
        Map<String, Number> evidence,
        String link,
        String remedy,
        List<OnClass> classes,
        @Nullable Culprit culprit) {

    /** A screen that keeps memory, and the link of its finding. */
    record Culprit(String screen, String link) {}

    /** A finding's figures on one device class. */
    record OnClass(
            String deviceClass,
            Severity severity,
            String summary,
            long sessions,
            Map<String, Number> evidence,
            String link) {}

    /** With a finding of the same cause on other classes, where it is no worse. */
    Finding plus(Finding other) {
        List<OnClass> all =
                Stream.concat(classes.stream(), other.classes.stream()).toList();
        return new Finding(
                kind,
                severity,
                deviceClass,
                subject,
                title,
                summary,
                sessions + other.sessions,
                evidence,
                link,
                remedy,
                all,
                culprit);
    }

    /** As a symptom of what a screen keeps, which is then the thing to fix. */
    Finding explainedBy(Culprit screen, String sentence) {
        return new Finding(
                kind,
                severity,
                deviceClass,
                subject,
                title,
                summary + " " + sentence,
                sessions,
                evidence,
                link,
                "Start with the screen " + screen.screen() + ". If this stays after that is fixed: " + remedy,
                classes,
                screen);
    }

    boolean hasCauseOf(Finding other) {
        return cause().equals(other.cause());
    }

    /** What the findings of one cause have in common. */
    List<String> cause() {
        return List.of(kind.toString(), requireNonNullElse(subject, ""));
    }

    enum Severity {
        HIGH,
        MEDIUM,
        LOW;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Collects a finding's parts by name, since most of them are strings. */
    static final class Draft {
        private final FindingKind kind;
        private final Severity severity;
        private final String title;
        private final FleetSlice slice;
        private final Map<String, Number> evidence = new LinkedHashMap<>();
        private @Nullable String subject;
        private String summary = "";
        private String link = "";
        private long sessions;

        Draft(FleetSlice slice, FindingKind kind, Severity severity, String title) {
            this.slice = slice;
            this.kind = kind;
            this.severity = severity;
            this.title = title;
            sessions = slice.sessions();
        }

        Draft about(String name) {
            subject = name;
            return this;
        }

        /** Without this, it concerns all the class's sessions. */
        Draft concerns(long count) {
            sessions = count;
            return this;
        }

        Draft summary(String template, Object... values) {
            summary = Words.format(template, values);
            return this;
        }

        /** A missing value is left out. */
        Draft evidence(String name, @Nullable Number value) {
            if (value != null) {
                evidence.put(name, value);
            }
            return this;
        }

        Draft link(String path) {
            link = path;
            return this;
        }

        Finding remedy(String remedy) {
            String deviceClass = slice.isFleet() ? null : slice.deviceClass();
            List<OnClass> classes = deviceClass == null
                    ? List.of()
                    : List.of(new OnClass(deviceClass, severity, summary, sessions, evidence, link));
            return new Finding(
                    kind,
                    severity,
                    deviceClass,
                    subject,
                    title,
                    summary,
                    sessions,
                    evidence,
                    link,
                    remedy,
                    classes,
                    null);
        }
    }
}
