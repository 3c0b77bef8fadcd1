package dev.headroom.ooms;

import dev.headroom.mappings.Mappings;
import dev.headroom.releases.Build;
import dev.headroom.texts.SharedTexts;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The stacks of one answer, with their names restored. A stack can take 64 KiB and an answer can have hundreds of
 * OOMs, so they are read one by one, and only the first are kept.
 */
final class ShownStacks {
    /** Several hundred stacks of the usual size. */
    private static final int MAX_CHARACTERS = 1 << 20;

    private final SharedTexts texts;
    private final Mappings mappings;
    private int room = MAX_CHARACTERS;

    ShownStacks(SharedTexts texts, Mappings mappings) {
        this.texts = texts;
        this.mappings = mappings;
    }

    /** Empty if there is none, or its session has just been deleted. */
    Optional<String> read(Build build, @Nullable UUID digest, @Nullable String message) {
        return Optional.ofNullable(digest)
                .flatMap(texts::find)
                .map(body -> StackText.withMessage(body, message))
                .map(stack -> mappings.restorerOfStack(build, stack).stack(stack));
    }

    boolean hasRoom() {
        return room > 0;
    }

    /** Counts a stack against the answer. False if that is full. */
    boolean admit(String stack) {
        boolean fits = hasRoom();
        room -= fits ? stack.length() : 0;
        return fits;
    }
}
