package dev.headroom.mapping;

import dev.headroom.mapping.MappedMember.Lines;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Some printed lines of one obfuscated method, and the calls in the source that they stand for.
 *
 * @param lines null if the mapping gives none, so that it stands for any line
 * @param calls innermost first. Empty for code that R8 made itself
 * @param inOutline whether this is code that R8 moved out of several methods to share it. Which of them it was taken
 *     from shows only in the next frame
 * @param lineByOutlineLine where these lines call an outline: for each line printed within it, the line of this method
 *     that stands for it
 */
record MappedRange(
        @Nullable Lines lines, List<MappedMember> calls, boolean inOutline, Map<Integer, Integer> lineByOutlineLine) {}
