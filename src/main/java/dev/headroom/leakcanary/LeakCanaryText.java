package dev.headroom.leakcanary;

import dev.headroom.leakcanary.TraceLines.Line;
import dev.headroom.leakcanary.TraceLines.Mark;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.text.UnreadableTextException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what LeakCanary 2.0 and later print: one trace or a whole analysis, as logged, shared or pasted. */
public final class LeakCanaryText {
    private static final Pattern VERSION_1 = Pattern.compile(
            "\\* GC ROOT |\\* leaks \\S| has leaked:|↳ \\S|\\* Reference Key:|\\* (?:NO LEAK FOUND|FAILURE in)");
    private static final Pattern FAILED = Pattern.compile("HEAP ANALYSIS FAILED|HeapAnalysisFailure\\(");
    private static final Pattern NO_LEAKS =
            Pattern.compile("(?<!\\d)0 APPLICATION LEAKS|applicationLeaks=\\[], libraryLeaks=\\[]");
    private static final Pattern SOME_LEAKS = Pattern.compile("[1-9]0{0,9}+ (?:APPLICATION|LIBRARY) LEAKS");
    private static final Pattern UNMARKED_OBJECT =
            Pattern.compile("─? ?([\\w$.\\[\\]-]++ (?:instance|class|array|thread))");
    private static final Pattern STUMP_OF_TYPE = Pattern.compile(" (?:i|in|ins|inst|insta|instan|instanc)$");

    private static final int MAX_REREADINGS = 3;

    private final List<Line> lines;
    private final List<PrintedTrace> traces = new ArrayList<>();
    private int next;
    private @Nullable String damage;

    private LeakCanaryText(String text) {
        lines = TraceLines.of(text);
    }

    /**
     * The traces that are whole from some object on down to the leaking one. Empty for a clean analysis. The text of
     * each reads back as the same trace.
     *
     * @throws UnreadableTextException if there is neither such a trace nor a clean analysis
     */
    public static List<LeakTrace> parse(String text) {
        List<PrintedTrace> printed = read(text);
        List<LeakTrace> traces = printed.stream()
                .flatMap(trace -> settled(trace.toLeakTrace(), text).stream())
                .toList();
        if (traces.isEmpty() && !printed.isEmpty()) {
            throw new UnreadableTextException("The leak trace is too garbled to be read in one way");
        }
        return traces;
    }

    /**
     * Reading undoes what logs and web pages do to text, and undoing one layer can uncover another: a log's suffix
     * behind a second one, say. Whoever reads the trace's text later would then get another trace, or none. So the
     * text is read again here until it stays the same, and a trace that does not settle is left out.
     */
    private static Optional<LeakTrace> settled(LeakTrace firstReading, String source) {
        if (firstReading.text().equals(source)) {
            return Optional.of(firstReading);
        }
        LeakTrace trace = firstReading;
        for (int i = 0; i < MAX_REREADINGS; i++) {
            List<PrintedTrace> again = new LeakCanaryText(trace.text()).readAll();
            if (again.size() != 1) {
                break;
            }
            LeakTrace next = again.get(0).toLeakTrace();
            if (next.equals(trace)) {
                return Optional.of(trace);
            }
            trace = next;
        }
        return Optional.empty();
    }

    /** As {@link #parse}, but with each trace's labels, and read only once. */
    public static List<PrintedTrace> read(String text) {
        var reader = new LeakCanaryText(text);
        List<PrintedTrace> traces = reader.readAll();
        if (traces.isEmpty()) {
            reader.requireClean(text);
        }
        return traces;
    }

    private List<PrintedTrace> readAll() {
        while (next < lines.size()) {
            readTrace();
        }
        return traces;
    }

    private void readTrace() {
        List<String> above = new ArrayList<>();
        while (at(Mark.NONE) || at(Mark.LEAKING_DETAIL)) {
            above.add(lines.get(next++).text());
        }
        boolean hasStart = at(Mark.START);
        if (hasStart) {
            next++;
        }
        List<PrintedObject> path = new ArrayList<>();
        List<String> top = details();
        // A selection with the mouse often starts just after the first object's mark.
        Matcher unmarked = UNMARKED_OBJECT.matcher(above.isEmpty() ? "" : above.get(above.size() - 1));
        if (!hasStart && !top.isEmpty() && unmarked.matches()) {
            top.add(0, unmarked.group(1));
            path.add(PrintedObject.read(top, false));
        }
        while (at(Mark.OBJECT)) {
            List<String> own = new ArrayList<>(List.of(lines.get(next++).text()));
            own.addAll(details());
            path.add(PrintedObject.read(own, false));
        }
        if (!at(Mark.LEAKING_OBJECT)) {
            if (hasStart || !path.isEmpty()) {
                damage = "The leak trace is cut off before its leaking object, the line that starts with ╰→";
            }
            return;
        }
        PrintedObject leaking = leakingObject(path);
        var heading =
                TraceHeadings.read(above, next < lines.size() ? lines.get(next).text() : "");
        if (leaking == null) {
            damage = "The leak trace is cut off within the name of its leaking object";
        } else if (path.stream()
                .anyMatch(object ->
                        object.reference() == null || object.className().isEmpty())) {
            damage = "Lines are missing from the leak trace: an object has no name, or no reference (↓) to the next";
        } else if (hasStart || !path.isEmpty() || heading.signature() != null) {
            String root = new PrintedObject("", "", top, null).label("GC Root:");
            traces.add(new PrintedTrace(heading, root == null || root.isEmpty() ? null : root, path, leaking));
        } else {
            damage = "The leak trace has lost every object but the leaking one";
        }
    }

    private List<String> details() {
        List<String> details = new ArrayList<>();
        while (at(Mark.DETAIL)
                || at(Mark.LEAKING_DETAIL)
                || (at(Mark.NONE) && !startsAnother(lines.get(next).text()))) {
            String text = lines.get(next++).text();
            if (!text.isEmpty()) {
                details.add(text);
            }
        }
        return details;
    }

    private static boolean startsAnother(String line) {
        return !line.isEmpty() && !line.startsWith("~") && TraceHeadings.endsTrace(line);
    }

    /** Null if its name is not whole. */
    private @Nullable PrintedObject leakingObject(List<PrintedObject> path) {
        String[] first = lines.get(next++).text().split(" (?=Leaking: )", 2);
        List<String> own =
                new ArrayList<>(Arrays.stream(first).map(String::strip).toList());
        boolean nameIsFollowed = at(Mark.LEAKING_DETAIL);
        while (at(Mark.LEAKING_DETAIL) || at(Mark.NONE)) {
            String text = lines.get(next).text();
            // Some pastes have an empty line after every line.
            boolean early = text.isEmpty()
                    && own.stream().limit(4).noneMatch(line -> line.startsWith("Leaking:"))
                    && own.size() < 4;
            if (at(Mark.NONE) && !early && TraceHeadings.endsTrace(text)) {
                break;
            }
            if (!text.isEmpty()) {
                own.add(text);
            }
            next++;
        }
        own.set(0, STUMP_OF_TYPE.matcher(own.get(0)).replaceFirst(" instance"));
        PrintedObject object = PrintedObject.read(own, true);
        String name = object.className();
        boolean typeExpected = path.stream().anyMatch(step -> !step.type().isEmpty());
        boolean typeWasWrapped = name.length() + " instance".length() > PrintedObject.FULL_LINE + 2;
        if (name.isEmpty() || name.endsWith(".")) {
            return null;
        }
        if (object.type().isEmpty() && object.labels().isEmpty() && typeExpected && !typeWasWrapped) {
            // Only a next line, however empty, shows that the text was not cut within the name.
            return nameIsFollowed ? new PrintedObject(name, "instance", List.of(), null) : null;
        }
        return object;
    }

    private boolean at(Mark mark) {
        return next < lines.size() && lines.get(next).mark() == mark;
    }

    private void requireClean(String text) {
        if (damage != null) {
            throw new UnreadableTextException(damage);
        }
        if (FAILED.matcher(text).find()) {
            throw new UnreadableTextException("LeakCanary's heap analysis failed, so the text has no result");
        }
        if (VERSION_1.matcher(text).find()) {
            throw new UnreadableTextException(
                    "This is the format of LeakCanary 1.x; Headroom reads LeakCanary 2.0 and later");
        }
        if (text.contains("GC Root:")) {
            throw new UnreadableTextException(
                    "The leak trace has lost the signs that start its lines (├─, ╰→); keep it in UTF-8");
        }
        if (SOME_LEAKS.matcher(text).find()) {
            throw new UnreadableTextException("The analysis counts leaks, but is cut off before their traces");
        }
        if (!NO_LEAKS.matcher(text).find()) {
            throw new UnreadableTextException(
                    "No LeakCanary output found: expected a leak trace from ┬─── to ╰→, or an analysis with 0 APPLICATION LEAKS");
        }
    }
}
