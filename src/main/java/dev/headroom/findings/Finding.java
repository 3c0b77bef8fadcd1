package dev.headroom.findings;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.headroom.reports.Words;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something to fix, on one device class.
 *
 * @param kind the rule's id, which never changes
 * @param subject what it is about, where a rule can fire on several things: a screen, a leak's signature, a class
 * @param summary the evidence in words
 * @param sessions how many it concerns, which ranks findings of one severity
 * @param link the REST path of the data
 */
record Finding(
        String kind,
        Severity severity,
        String deviceClass,
        @Nullable String subject,
        String title,
        String summary,
        long sessions,
        Map<String, Number> evidence,
        String link,
        String remedy) {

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
        private final String kind;
        private final Severity severity;
        private final String title;
        private final Scope scope;
        private final Map<String, Number> evidence = new LinkedHashMap<>();
        private @Nullable String subject;
        private String summary = "";
        private String link = "";
        private long sessions;

        Draft(Scope scope, String kind, Severity severity, String title) {
            this.scope = scope;
            this.kind = kind;
            this.severity = severity;
            this.title = title;
            sessions = scope.sessions();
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
            return new Finding(
                    kind, severity, scope.deviceClass(), subject, title, summary, sessions, evidence, link, remedy);
        }
    }
}
