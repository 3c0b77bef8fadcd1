package dev.headroom.leakcanary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.text.Colours;
import dev.headroom.text.Cursor;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits LeakCanary's text into lines, and frees them of whatever a log, a terminal or a web page put around them. */
final class TraceLines {
    /** The sign that Shark starts a line with. */
    enum Mark {
        START,
        OBJECT,
        DETAIL,
        LEAKING_OBJECT,
        LEAKING_DETAIL,
        NONE
    }

    record Line(Mark mark, String text) {}

    private static final String MARKS = "┬├│╰\u200b";
    private static final int MAX_PREFIX = 300;

    // 03-22 14:09:12.173  12  14 D LeakCanary: text
    private static final Pattern TAG =
            Pattern.compile("^.{0,200}?LeakCanary(?: *+(?:\\( *+\\d++\\))?[:﹕\\]]| ++\\S++ ++[VDIWE]  )");

    // D(  12) text  (LeakCanary)
    private static final Pattern TAG_SUFFIX = Pattern.compile("  \\(LeakCanary\\)$");

    // [ 03-22 14:09:12.173  12: 14 D/LeakCanary ]
    private static final Pattern LONG_HEADER = Pattern.compile("\\[ [\\d .:+-]{10,60}+.{0,40}[VDIWEF]/.{0,80}\\]");

    /** Shark starts the leaking object's labels with a zero-width space and then spaces. Any other is from a page. */
    private static final Pattern STRAY_ZERO_WIDTH = Pattern.compile("\u200b(?! )|\ufeff");

    /** Editors take a name for an address: {@code [android.os.Message](http://android.os.message/)}. */
    private static final Pattern LINKED_NAME = Pattern.compile("\\[([\\w.$]{1,300}+)]\\(https?://[\\w./$-]{1,300}+\\)");

    /** Windows shells read adb's UTF-8 in their own code page, and save the result. */
    private static final Map<String, String> GARBLED = new HashMap<>();

    static {
        for (String codePage : List.of("IBM437", "IBM850", "IBM866", "windows-1252")) {
            for (String sign : (MARKS + "─→↓↑").split("", -1)) {
                if (!sign.isEmpty()) {
                    GARBLED.put(new String(sign.getBytes(UTF_8), Charset.forName(codePage)), sign);
                }
            }
        }
    }

    private TraceLines() {}

    static List<Line> of(String text) {
        List<String> raw = rawLines(text);
        List<Line> lines = new ArrayList<>();
        String prefix = "";
        int nextMarked = -1;
        String nextPrefix = "";
        for (int i = 0; i < raw.size(); i++) {
            String line = raw.get(i);
            int mark = markAt(line, 0);
            if (mark >= 0) {
                prefix = prefixOf(line);
                addMarked(line, mark, lines);
                continue;
            }
            if (nextMarked < i) {
                nextMarked = firstMarked(raw, i);
                nextPrefix = nextMarked < raw.size() ? prefixOf(raw.get(nextMarked)) : prefix;
            }
            String own = withoutPrefix(line, prefix, nextPrefix);
            if (own != null) {
                lines.add(new Line(Mark.NONE, own.strip()));
            }
        }
        return lines;
    }

    /** The index of the first line from there on that has a mark, or the number of lines. */
    private static int firstMarked(List<String> raw, int from) {
        int i = from;
        while (i < raw.size() && markAt(raw.get(i), 0) < 0) {
            i++;
        }
        return i;
    }

    private static List<String> rawLines(String text) {
        String clean = Colours.removed(text).replace('\u00a0', ' ').replace("\r\r\n", "\n");
        if (clean.indexOf('╰') < 0 || clean.indexOf('↓') < 0) {
            for (var garbled : GARBLED.entrySet()) {
                clean = clean.replace(garbled.getKey(), garbled.getValue());
            }
        }
        clean = LINKED_NAME.matcher(clean).replaceAll("$1");
        List<String> lines = new ArrayList<>();
        STRAY_ZERO_WIDTH.matcher(clean).replaceAll("").lines().forEach(line -> {
            if (!LONG_HEADER.matcher(line).matches()) {
                lines.add(TAG_SUFFIX.matcher(line).replaceFirst(""));
            } else if (!lines.isEmpty() && lines.get(lines.size() - 1).isEmpty()) {
                lines.remove(lines.size() - 1);
            }
        });
        return lines;
    }

    /** A line has several marks where a page has swallowed the line breaks. */
    private static void addMarked(String line, int first, List<Line> lines) {
        if (line.charAt(first) == '┬' && !line.substring(0, first).isBlank()) {
            lines.add(new Line(Mark.NONE, line.substring(0, first).strip()));
        }
        for (int at = first; at >= 0; ) {
            int next = markAt(line, at + 1);
            int start = at + 1;
            while (start < line.length() && "─→".indexOf(line.charAt(start)) >= 0) {
                start++;
            }
            Mark mark = switch (line.charAt(at)) {
                case '┬' -> Mark.START;
                case '├' -> Mark.OBJECT;
                case '│' -> Mark.DETAIL;
                case '╰' -> Mark.LEAKING_OBJECT;
                default -> Mark.LEAKING_DETAIL;
            };
            String text = line.substring(start, next < 0 ? line.length() : next);
            boolean mayRunOn = at > first && (mark == Mark.LEAKING_OBJECT || mark == Mark.LEAKING_DETAIL);
            int end = mayRunOn ? TraceHeadings.startIn(text) : text.length();
            lines.add(new Line(mark, text.substring(0, end).strip()));
            if (end < text.length()) {
                lines.add(new Line(Mark.NONE, text.substring(end).strip()));
            }
            at = next;
        }
    }

    private static int markAt(String line, int from) {
        for (int i = from; i < line.length(); i++) {
            if (line.charAt(i) > 0x2000 && MARKS.indexOf(line.charAt(i)) >= 0) {
                return i;
            }
        }
        return -1;
    }

    private static String prefixOf(String markedLine) {
        int mark = markAt(markedLine, 0);
        return mark > MAX_PREFIX ? "" : markedLine.substring(0, mark);
    }

    /**
     * The marked lines around show what a prefix looks like, so no list of formats is needed.
     *
     * @return null for a line that another writer put between them
     */
    private static @Nullable String withoutPrefix(String line, String before, String after) {
        for (String prefix : List.of(before, after)) {
            int end = prefix.isBlank() ? -1 : endOfLike(prefix, line);
            if (end >= 0) {
                return line.substring(end);
            }
        }
        if (before.isBlank() && after.isBlank()) {
            return line;
        }
        Matcher tag = TAG.matcher(line);
        if (tag.find()) {
            return line.substring(tag.end());
        }
        // Android Studio prefixes only the first line of a message, and indents the others.
        return before.isBlank() || after.isBlank() || line.startsWith("  ") ? line : null;
    }

    /** Where the line's start that equals the prefix ends, numbers and spacing aside, or -1. */
    private static int endOfLike(String prefix, String line) {
        int at = 0;
        for (int i = 0; i < prefix.length(); i++) {
            char c = prefix.charAt(i);
            if (Cursor.isSpace(c) || (i > 0 && Cursor.isDigit(c) && Cursor.isDigit(prefix.charAt(i - 1)))) {
                continue;
            }
            while (at < line.length() && Cursor.isSpace(line.charAt(at))) {
                at++;
            }
            int start = at;
            while (Cursor.isDigit(c) && at < line.length() && Cursor.isDigit(line.charAt(at))) {
                at++;
            }
            if (at == start && (at == line.length() || line.charAt(at++) != c)) {
                return -1;
            }
        }
        return at;
    }
}
