package dev.headroom.leakcanary;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rids a trace's lines of what somebody typed after them, as in {@code com.example.Cart instance <-- this one}. */
final class TypedRemarks {
    /** A name ends at a space or at a sign that starts a remark. People hide packages as {@code <my app>.Cart}. */
    private static final String NAME = "(?:[<\\[({][\\w .-]{0,80}+[>\\])}](?=\\.)|(?!//|/\\*|<[-=])[^\\s←⬅👈（，,;(])++";

    private static final Pattern FIRST_NAME = Pattern.compile(NAME);
    private static final Pattern HEADING =
            Pattern.compile("(?<name>" + NAME + ")(?: ++(?<type>instance|class|array|thread)(?![\\w$.]{2}|\\w))?");

    // instance field android.view.ViewRootImpl#mView    native global variable referencing android.widget.Toast$TN
    private static final Pattern KNOWN_LEAK =
            Pattern.compile("(?:(?:instance|static) field|native global variable referencing) " + NAME);

    private TypedRemarks() {}

    /** The name of a class or field that the text starts with. */
    static String nameIn(String text) {
        return startOf(text, FIRST_NAME);
    }

    /** A class's name, and the word for its type if one follows. */
    static String headingIn(String line) {
        Matcher heading = HEADING.matcher(line);
        if (!heading.lookingAt()) {
            return line;
        }
        return heading.group("name") + (heading.group("type") == null ? "" : " " + heading.group("type"));
    }

    static String knownLeakIn(String text) {
        return startOf(text, KNOWN_LEAK);
    }

    private static String startOf(String text, Pattern wanted) {
        Matcher start = wanted.matcher(text);
        return start.lookingAt() ? start.group() : text;
    }
}
