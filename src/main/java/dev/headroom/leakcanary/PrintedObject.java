package dev.headroom.leakcanary;

import static dev.headroom.telemetry.LeakTrace.ENTRY;
import static dev.headroom.telemetry.LeakTrace.LOCAL;

import dev.headroom.art.CodeNames;
import dev.headroom.telemetry.LeakTrace;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One object of a leak trace as Shark prints it, with wrapped names made whole.
 *
 * @param type {@code instance}, {@code class}, {@code array} or {@code thread}; empty in LeakCanary 2.0
 * @param reference null for the leaking object, and where it was lost
 */
public record PrintedObject(
        String className,
        String type,
        List<String> labels,
        @Nullable Reference reference) {

    /** A piece this long, with no space or dot to break at, was cut at the margin of LeakCanary's narrowest wrap. */
    static final int FULL_LINE = 75;

    // com.example.Cart instance
    private static final Pattern HEADING =
            Pattern.compile("(?<name>.*?) ?(?<![^ ])(?<type>instance|class|array|thread)");
    private static final Pattern NAME_PIECE = Pattern.compile("[^\\s:↓~]++(?: instance| class| array| thread)?");
    private static final Pattern KEYWORD = Pattern.compile("(static|array|thread) ");

    /**
     * The reference to the next object. Its {@code name} is a field, a bracketed index or key, or
     * {@link LeakTrace#LOCAL}.
     */
    public record Reference(boolean isStatic, String owner, String name, boolean underlined) {
        public boolean isField() {
            return !name.startsWith("[") && !name.equals(LOCAL);
        }

        String genericName() {
            return name.startsWith("[") ? ENTRY : name;
        }
    }

    /** Reads the object's lines, marks removed. */
    static PrintedObject read(List<String> lines, boolean leaking) {
        var heading = new StringBuilder();
        String type = "";
        int next = 0;
        while (type.isEmpty()
                && next < lines.size()
                && (next == 0 || continuesName(lines.get(next - 1), lines.get(next)))) {
            String piece = TypedRemarks.headingIn(lines.get(next++));
            Matcher typed = HEADING.matcher(piece);
            boolean ends = typed.matches();
            heading.append(ends ? typed.group("name") : piece);
            type = ends ? typed.group("type") : "";
        }
        int arrow = next;
        while (arrow < lines.size() && (leaking || !lines.get(arrow).startsWith("↓"))) {
            arrow++;
        }
        return new PrintedObject(
                heading.toString().strip(),
                type,
                List.copyOf(lines.subList(next, arrow)),
                arrow == lines.size() ? null : reference(lines.subList(arrow, lines.size()), type));
    }

    private static boolean continuesName(String previousLine, String nextLine) {
        String piece = TypedRemarks.headingIn(previousLine);
        String nextHeading = TypedRemarks.headingIn(nextLine);
        // A label's first word looks like a piece of a name with a remark,
        // so a remark counts only where no label can be.
        boolean isNoLabel = piece.endsWith(".") || HEADING.matcher(nextHeading).matches();
        String next = isNoLabel ? nextHeading : nextLine;
        return NAME_PIECE.matcher(next).matches()
                && (piece.isEmpty()
                        || piece.endsWith(".")
                        || piece.length() >= FULL_LINE
                        || HEADING.matcher(next).matches());
    }

    // ↓ static Cache.last    ↓ Object[].[0]    ↓ HashMap["a.b"]    ↓ thread Worker.<Java Local>
    private static @Nullable Reference reference(List<String> lines, String type) {
        var joined = new StringBuilder();
        boolean underlined = false;
        boolean open = true;
        boolean inKey = false;
        for (String line : lines) {
            int end = line.startsWith("~") ? 0 : line.length();
            underlined |= line.startsWith("~");
            while (end > 0 && "~\\ ".indexOf(line.charAt(end - 1)) >= 0) {
                underlined |= line.charAt(--end) == '~';
            }
            String piece = line.substring(0, end);
            if (open && !piece.isEmpty()) {
                boolean atSpace =
                        piece.equals("↓") || piece.endsWith("<Java") || piece.matches("(↓ )?(static|array|thread)");
                inKey = (inKey || piece.contains("[")) && !piece.endsWith("]");
                joined.append(piece).append(atSpace || (inKey && !piece.endsWith(".")) ? " " : "");
                open = atSpace || inKey || piece.endsWith(".") || (piece.length() >= FULL_LINE && !piece.contains(" "));
            }
        }
        String text = joined.substring(1).strip().replace("&lt;", "<").replace("&gt;", ">");
        Matcher keyword = KEYWORD.matcher(text);
        boolean isStatic = false;
        while (keyword.lookingAt()) {
            isStatic |= keyword.group(1).equals("static");
            keyword.region(keyword.end(), text.length());
        }
        return split(text.substring(keyword.regionStart()).strip(), isStatic, underlined, type);
    }

    private static @Nullable Reference split(String text, boolean isStatic, boolean underlined, String type) {
        String name = TypedRemarks.nameIn(text);
        int bracket = name.indexOf('[');
        if (bracket >= 0) {
            int end = text.lastIndexOf(']') > bracket ? text.lastIndexOf(']') + 1 : text.length();
            String key = text.substring(bracket, end).replaceFirst("^(?:\\[])*+\\.?+(?=\\[)", "");
            return new Reference(isStatic, owner(text.substring(0, bracket)), key, underlined);
        }
        // A page that takes <Java Local> for an HTML tag shows nothing in its place.
        if (text.contains(LOCAL) || (type.equals("thread") && name.endsWith("."))) {
            return new Reference(isStatic, owner(name.replace("<Java", "")), LOCAL, underlined);
        }
        int dot = name.lastIndexOf('.');
        String field = name.substring(dot + 1);
        return dot < 0 || field.isEmpty()
                ? null
                : new Reference(isStatic, owner(name.substring(0, dot)), field, underlined);
    }

    private static String owner(String text) {
        String name = CodeNames.simpleName(text.endsWith(".") ? text.substring(0, text.length() - 1) : text)
                .strip();
        return name.substring(name.lastIndexOf(' ') + 1);
    }

    /** {@code YES}, {@code NO} or {@code UNKNOWN}; null where Shark printed the bare path. */
    @Nullable
    String status() {
        String status = label("Leaking:");
        return status == null ? null : status.split("[ (]", 2)[0];
    }

    @Nullable
    String supertype() {
        String parent = label("Anonymous subclass of");
        String named = parent != null ? parent : label("Anonymous class implementing");
        return named == null ? null : TypedRemarks.nameIn(named);
    }

    /** What follows {@code key} in a label. A name at its end is followed through the lines that it is wrapped over. */
    @Nullable
    String label(String key) {
        for (int i = 0; i < labels.size(); i++) {
            if (labels.get(i).startsWith(key)) {
                return unwrap(labels.get(i).substring(key.length()).strip(), labels.subList(i + 1, labels.size()));
            }
        }
        return null;
    }

    static String unwrap(String first, List<String> following) {
        var text = new StringBuilder(first);
        String piece = first;
        for (String next : following) {
            boolean atSpace = piece.isEmpty() || piece.matches("(?:.* )?(?:field|referencing|on thread)");
            if (!atSpace
                    && !piece.endsWith(".")
                    && (piece.length() < FULL_LINE || piece.contains(" ") || next.contains(" "))) {
                break;
            }
            text.append(atSpace ? " " : "").append(next);
            piece = next;
        }
        return text.toString().strip();
    }

    PrintedObject with(Reference changed) {
        return new PrintedObject(className, type, labels, changed);
    }

    /** Prints it as Shark does today. */
    void print(StringBuilder out) {
        out.append(reference == null ? "\n╰→ " : "\n├─ ").append(className).append(type.isEmpty() ? "" : " " + type);
        labels.forEach(label ->
                out.append(reference == null ? "\n\u200b     " : "\n│    ").append(label));
        if (reference != null) {
            String start = "    ↓ " + (reference.isStatic() ? "static " : "") + reference.owner()
                    + (reference.isField() ? "." : "");
            out.append("\n│").append(start).append(reference.name());
            if (reference.underlined()) {
                out.append("\n│")
                        .append(" ".repeat(start.length()))
                        .append("~".repeat(reference.name().length()));
            }
        }
    }
}
