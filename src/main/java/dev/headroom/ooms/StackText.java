package dev.headroom.ooms;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.texts.SharedText;
import org.jspecify.annotations.Nullable;

/**
 * A stack trace as it is stored. Its first line repeats the error's message, whose byte counts differ in every report,
 * so a mark stands there and the reports of one place share a text. The view {@code raw_ooms} knows the mark too.
 */
final class StackText {
    private static final String MARK = "\u0001";
    private static final String HEADING = "OutOfMemoryError: ";

    private StackText() {}

    static SharedText withoutMessage(int app, String stack, @Nullable String message) {
        String[] parts = stack.replace(MARK, "\uFFFD").split(HEADING, -1);
        for (int i = 1; i < parts.length; i++) {
            if (message != null && !message.isEmpty() && parts[i].startsWith(message)) {
                parts[i] = MARK + parts[i].substring(message.length());
            }
        }
        return SharedText.of(SharedText.Kind.STACK, app, String.join(HEADING, parts));
    }

    static String withMessage(String body, @Nullable String message) {
        return body.replace(MARK, requireNonNullElse(message, ""));
    }
}
