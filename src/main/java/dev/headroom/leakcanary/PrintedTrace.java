package dev.headroom.leakcanary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.headroom.leakcanary.PrintedObject.Reference;
import dev.headroom.telemetry.LeakTrace;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A whole leak trace, object by object as it is printed.
 *
 * @param path the objects before the leaking one, each with its reference
 */
public record PrintedTrace(Heading heading, @Nullable String gcRoot, List<PrintedObject> path, PrintedObject leaking) {

    /** What stands above a trace in an analysis. The signature is as printed, perhaps short of some zeros. */
    public record Heading(
            @Nullable String pattern,
            @Nullable String description,
            @Nullable Long retainedBytes,
            @Nullable String signature) {}

    public LeakTrace toLeakTrace() {
        String matched = heading.pattern() != null ? heading.pattern() : firstLabel("Library leak match:");
        String pattern = matched == null ? null : TypedRemarks.knownLeakIn(matched);
        String root = gcRoot != null ? gcRoot : firstLabel("GC Root:");
        List<PrintedObject> marked = underlinesLost() ? underlinedByStatus() : path;
        String printed = heading.signature();
        String signature = printed != null && printed.length() == 40
                ? printed
                : sha1(pattern != null ? pattern : suspects(marked));

        var text = new StringBuilder();
        if (pattern != null) {
            text.append("Leak pattern: ").append(pattern).append('\n');
        }
        if (pattern != null && heading.description() != null) {
            text.append("Description: ").append(heading.description()).append('\n');
        }
        if (heading.retainedBytes() != null) {
            text.append(heading.retainedBytes()).append(" bytes retained by leaking objects\n");
        }
        text.append("Signature: ").append(signature).append("\n┬───");
        if (root != null) {
            text.append("\n│ GC Root: ").append(root).append("\n│");
        }
        marked.forEach(object -> object.print(text));
        leaking.print(text);
        List<LeakTrace.Step> steps = marked.stream().map(PrintedTrace::step).toList();
        var remarks = new LeakTrace.Remarks(
                pattern == null ? null : heading.description(),
                Stream.concat(marked.stream(), Stream.of(leaking))
                        .map(PrintedTrace::remarks)
                        .toList());
        return new LeakTrace(
                root,
                steps,
                leaking.className(),
                signature,
                pattern,
                heading.retainedBytes(),
                text.toString(),
                remarks);
    }

    /** The inverse of {@link #toLeakTrace}. */
    public static PrintedTrace of(LeakTrace trace) {
        LeakTrace.Remarks remarks = requireNonNullElseGet(trace.remarks(), () -> leastRemarks(trace));
        List<PrintedObject> path = new ArrayList<>();
        for (LeakTrace.Step step : trace.steps()) {
            LeakTrace.ObjectRemarks own = remarks.objects().get(path.size());
            String name = requireNonNullElse(own.entry(), step.reference());
            var reference = new Reference(step.isStatic(), step.owner(), name, step.suspect());
            path.add(new PrintedObject(step.className(), own.type(), own.labels(), reference));
        }
        LeakTrace.ObjectRemarks last = remarks.objects().get(path.size());
        return new PrintedTrace(
                new Heading(
                        trace.libraryPattern(),
                        remarks.description(),
                        trace.retainedBytes(),
                        trace.leakCanarySignature()),
                trace.gcRoot(),
                path,
                new PrintedObject(trace.leakingClass(), last.type(), last.labels(), null));
    }

    /** A bare path has no labels, but a step's supertype is read from one. */
    private static LeakTrace.Remarks leastRemarks(LeakTrace bare) {
        List<LeakTrace.ObjectRemarks> objects = new ArrayList<>();
        for (LeakTrace.Step step : bare.steps()) {
            List<String> labels =
                    step.supertype() == null ? List.of() : List.of("Anonymous subclass of " + step.supertype());
            objects.add(new LeakTrace.ObjectRemarks("", labels, null));
        }
        objects.add(new LeakTrace.ObjectRemarks("", List.of(), null));
        return new LeakTrace.Remarks(null, objects);
    }

    private static LeakTrace.ObjectRemarks remarks(PrintedObject object) {
        Reference reference = object.reference();
        String entry = reference == null || reference.name().equals(reference.genericName()) ? null : reference.name();
        return new LeakTrace.ObjectRemarks(object.type(), object.labels(), entry);
    }

    private static LeakTrace.Step step(PrintedObject object) {
        Reference reference = requireNonNull(object.reference());
        return new LeakTrace.Step(
                object.className(),
                reference.owner(),
                reference.genericName(),
                reference.isStatic(),
                reference.underlined(),
                object.supertype());
    }

    private @Nullable String firstLabel(String key) {
        return Stream.concat(path.stream(), Stream.of(leaking))
                .map(object -> object.label(key))
                .filter(value -> value != null && !value.isEmpty())
                .findFirst()
                .orElse(null);
    }

    /** Markdown takes tildes for its own. The statuses, from which Shark drew them, are still there. */
    private boolean underlinesLost() {
        if (path.stream().anyMatch(object -> object.status() == null) || wasPrinted(suspects(path))) {
            return false;
        }
        return suspects(path).isEmpty() || wasPrinted(suspects(underlinedByStatus()));
    }

    private List<PrintedObject> underlinedByStatus() {
        List<PrintedObject> marked = new ArrayList<>();
        for (int i = 0; i < path.size(); i++) {
            PrintedObject object = path.get(i);
            boolean lastSound = "NO".equals(object.status())
                    && (i + 1 == path.size() || !"NO".equals(path.get(i + 1).status()));
            Reference old = requireNonNull(object.reference());
            marked.add(object.with(new Reference(
                    old.isStatic(), old.owner(), old.name(), lastSound || "UNKNOWN".equals(object.status()))));
        }
        return marked;
    }

    /** LeakCanary 2.1 to 2.7 drop each byte's leading zero. */
    private boolean wasPrinted(String suspects) {
        String full = sha1(suspects);
        return full.equals(heading.signature())
                || full.replaceAll("0(.)|(..)", "$1$2").equals(heading.signature());
    }

    private static String suspects(List<PrintedObject> path) {
        return path.stream()
                .map(PrintedTrace::step)
                .filter(LeakTrace.Step::suspect)
                .map(step -> step.className() + step.reference())
                .collect(Collectors.joining());
    }

    private static String sha1(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
