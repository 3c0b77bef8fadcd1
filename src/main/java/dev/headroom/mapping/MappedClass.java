package dev.headroom.mapping;

import static java.util.Objects.requireNonNull;

import dev.headroom.art.CodeNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import proguard.retrace.FrameInfo;
import proguard.retrace.FrameRemapper;

/** One class of a mapping, loaded into ProGuard's remapper. Its own reader is no use here, since it wants a file. */
final class MappedClass {
    // com.example.Cart cart -> a
    // 4:7:void com.example.Cart.add(int):20:23 -> b
    private static final Pattern MEMBER = Pattern.compile("(?:(\\d{1,9}+):(\\d{1,9}+):)?+(\\S++)\\s++([^(]+?)"
            + "(?:\\(([^)]*+)\\)(?::(\\d{1,9}+))?+(?::(\\d{1,9}+))?+)? ?-> ?(.++)");
    private static final Pattern SOURCE_FILE = Pattern.compile("fileName['\"]\\s?:\\s?['\"]([^'\"]++)");

    private static final Pattern POSITION = Pattern.compile("['\"](\\d{1,9}+)['\"] ?: ?(\\d{1,9}+)");
    private static final String SYNTHESIZED = "r8.synthesized";
    private static final String OUTLINE = "r8.outline";

    /** Lines that call an outline, which is code that R8 moved out of several methods to share it. */
    private record OutlineCall(String method, int first, int last, Map<Integer, Integer> positions) {}

    final String original;

    private final String obfuscated;
    private final Set<String> fieldNames = new HashSet<>();
    private final Set<String> synthesized = new HashSet<>();
    private final Set<String> outlines = new HashSet<>();
    private final List<OutlineCall> outlineCalls = new ArrayList<>();

    /** Fields, and the methods that a frame may mean if its line tells nothing. */
    private final FrameRemapper byName = new FrameRemapper();

    /** Ranges of lines, each with the methods inlined there. */
    private final FrameRemapper byLine = new FrameRemapper();

    private @Nullable String sourceFile;

    /** @param methods the obfuscated names of the methods to load, which are most of a mapping's bulk */
    MappedClass(MappingSection section, Set<String> methods) {
        original = section.originalName();
        obfuscated = section.obfuscatedName();
        byName.processClassMapping(original, obfuscated);
        byLine.processClassMapping(original, obfuscated);
        List<MatchResult> members = new ArrayList<>();
        MatchResult last = null;
        for (String text : (Iterable<String>) section.text().lines().skip(1)::iterator) {
            String line = text.strip();
            if (line.startsWith("#")) {
                note(line, last);
                continue;
            }
            boolean wanted = line.indexOf('(') < 0
                    || methods.contains(
                            line.substring(line.lastIndexOf("->") + 2).strip());
            Matcher member = MEMBER.matcher(line);
            last = wanted && member.matches() ? member.toMatchResult() : null;
            if (last != null) {
                members.add(last);
            }
        }
        for (int i = 0; i < members.size(); i++) {
            MatchResult member = members.get(i);
            boolean inCaller = i + 1 < members.size()
                    && sameRange(member, members.get(i + 1))
                    && !isSynthesized(members.get(i + 1));
            boolean holdsCallee = i > 0 && sameRange(members.get(i - 1), member);
            // A method that R8 made to hold others has a half-obfuscated name, and is in no source.
            if (!holdsCallee || !isSynthesized(member)) {
                load(member, inCaller);
            }
        }
    }

    /** Whether a comment is one of those in which R8 tells what the lines cannot. */
    static boolean needs(String comment) {
        return comment.contains("sourceFile") || comment.contains(SYNTHESIZED) || comment.contains(OUTLINE);
    }

    /** A comment is about the member before it, or else the class. */
    private void note(String comment, @Nullable MatchResult member) {
        SOURCE_FILE.matcher(comment).results().forEach(found -> sourceFile = found.group(1));
        if (member == null || member.group(5) == null) {
            return;
        }
        if (comment.contains(SYNTHESIZED)) {
            synthesized.add(signature(member));
        } else if (comment.contains(OUTLINE + "Callsite")) {
            Map<Integer, Integer> positions = new HashMap<>();
            POSITION.matcher(comment)
                    .results()
                    .forEach(found -> positions.put(number(found, 1, 0), number(found, 2, 0)));
            outlineCalls.add(new OutlineCall(member.group(8), number(member, 1, 0), number(member, 2, 0), positions));
        } else if (comment.contains(OUTLINE)) {
            outlines.add(member.group(8));
        }
    }

    /** R8 marks only a method's first line. */
    private boolean isSynthesized(MatchResult member) {
        return synthesized.contains(signature(member));
    }

    private static String signature(MatchResult member) {
        return member.group(3) + " " + member.group(4) + "(" + member.group(5) + ")";
    }

    private static boolean sameRange(MatchResult a, MatchResult b) {
        return a.group(1) != null
                && IntStream.of(1, 2, 8).allMatch(group -> a.group(group).equals(b.group(group)));
    }

    private void load(MatchResult member, boolean inlined) {
        String qualified = member.group(4).strip();
        int dot = qualified.lastIndexOf('.');
        String owner = dot < 0 ? original : qualified.substring(0, dot);
        String name = qualified.substring(dot + 1);
        String type = member.group(3);
        String arguments = member.group(5);
        String newName = member.group(8);
        if (arguments == null) {
            byName.processFieldMapping(owner, type, name, original, newName);
            fieldNames.add(newName);
            return;
        }
        if (!inlined) {
            byName.processMethodMapping(owner, 0, 0, type, name, arguments, original, 0, 0, newName);
        }
        int newFirst = number(member, 1, 0);
        int newLast = number(member, 2, 0);
        if (newLast > 0) {
            int first = number(member, 6, newFirst);
            int last = number(member, 7, member.group(6) == null ? newLast : first);
            byLine.processMethodMapping(
                    owner, first, last, type, name, arguments, original, newFirst, newLast, newName);
        }
    }

    private static int number(MatchResult member, int group, int otherwise) {
        return member.group(group) == null ? otherwise : Integer.parseInt(member.group(group));
    }

    Set<String> fieldNames() {
        return fieldNames;
    }

    /** The fields of that obfuscated name. Aggressive overloading gives one name to fields of several types. */
    List<FrameInfo> fields(String name) {
        return known(byName, new FrameInfo(obfuscated, "", 0, null, name, null, null));
    }

    /** The calls at that line, innermost first. Empty if the line is in none of the method's ranges. */
    List<FrameInfo> calls(String method, int line) {
        return line == 0 ? List.of() : known(byLine, new FrameInfo(obfuscated, "", line, null, null, method, null));
    }

    boolean isOutline(String method) {
        return outlines.contains(method);
    }

    /** The line that stands for a position within the outline that {@code line} calls. */
    int lineInOutline(String method, int line, int position) {
        return outlineCalls.stream()
                .filter(call -> call.method().equals(method) && call.first() <= line && line <= call.last())
                .map(call -> call.positions().getOrDefault(position, line))
                .findFirst()
                .orElse(line);
    }

    List<FrameInfo> methods(String method) {
        return known(byName, new FrameInfo(obfuscated, "", 0, null, null, method, null));
    }

    /** The file that R8 recorded, else the one that the class's name suggests. */
    String sourceFile(String className) {
        String outer = className.split("\\$", 2)[0];
        boolean recorded =
                sourceFile != null && !sourceFile.startsWith("R8$$") && outer.equals(original.split("\\$", 2)[0]);
        return recorded ? requireNonNull(sourceFile) : CodeNames.simpleName(outer) + ".java";
    }

    /** For a member that it does not know, the remapper returns the question, which has no type. */
    private static List<FrameInfo> known(FrameRemapper remapper, FrameInfo frame) {
        return remapper.transform(frame).stream()
                .filter(found -> found.getType() != null)
                .toList();
    }
}
