package dev.headroom.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.art.CodeNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One class of a mapping, with its members by their obfuscated names. */
final class MappedClass {
    // # {"id":"sourceFile","fileName":"Shop.kt"}
    private static final Pattern SOURCE_FILE = Pattern.compile("fileName['\"]\\s?:\\s?['\"](?<file>[^'\"]++)");

    // # {"id":"com.android.tools.r8.outlineCallsite","positions":{"0":8,"1":9}}
    private static final Pattern POSITION = Pattern.compile("['\"](?<position>\\d{1,9}+)['\"] ?: ?(?<line>\\d{1,9}+)");

    private static final String SYNTHESIZED = "r8.synthesized";
    private static final String OUTLINE = "r8.outline";
    private static final String OUTLINE_CALL = "r8.outlineCallsite";

    /** Far deeper than R8 inlines. It bounds how many lines one frame can become. */
    private static final int MAX_INLINED_CALLS = 100;

    final String original;

    private final Map<String, List<MappedMember>> fields = new HashMap<>();
    private final Map<String, MappedMethod> methods = new HashMap<>();

    /** Signatures, since R8 marks only the first line about such a method. */
    private final Set<String> synthesized = new HashSet<>();

    private final Set<String> outlines = new HashSet<>();

    /** For each line that calls an outline: by the line printed within the outline, the line that stands for it. */
    private final Map<MappedMember, Map<Integer, Integer>> outlineCalls = new HashMap<>();

    private @Nullable String sourceFile;

    /** @param wantedMethods the obfuscated names of the methods to load, since methods are most of a mapping's bulk */
    MappedClass(MappingSection section, Set<String> wantedMethods) {
        original = section.originalName();
        List<MappedMember> methodLines = new ArrayList<>();
        MappedMember last = null;
        for (String text : (Iterable<String>) section.text().lines().skip(1)::iterator) {
            String line = text.strip();
            if (line.startsWith("#")) {
                readComment(line, last);
                continue;
            }
            boolean wanted = line.indexOf('(') < 0
                    || wantedMethods.contains(
                            line.substring(line.lastIndexOf("->") + 2).strip());
            last = wanted ? MappedMember.parse(line, original) : null;
            if (last != null && last.isField()) {
                fields.computeIfAbsent(last.obfuscatedName(), name -> new ArrayList<>())
                        .add(last);
            } else if (last != null) {
                methodLines.add(last);
            }
        }
        addMethods(methodLines);
    }

    /** Whether a comment is one of those in which R8 tells what the lines cannot. */
    static boolean needs(String comment) {
        return comment.contains("sourceFile") || comment.contains(SYNTHESIZED) || comment.contains(OUTLINE);
    }

    /** A comment is about the member before it, or else the class. */
    private void readComment(String comment, @Nullable MappedMember member) {
        Matcher file = SOURCE_FILE.matcher(comment);
        if (file.find()) {
            sourceFile = file.group("file");
        }
        if (member == null || member.isField()) {
            return;
        }
        if (comment.contains(SYNTHESIZED)) {
            synthesized.add(member.signature());
        } else if (comment.contains(OUTLINE_CALL)) {
            outlineCalls.put(member, lineByPosition(comment));
        } else if (comment.contains(OUTLINE)) {
            outlines.add(member.signature());
        }
    }

    private static Map<Integer, Integer> lineByPosition(String comment) {
        Map<Integer, Integer> lines = new HashMap<>();
        Matcher entry = POSITION.matcher(comment);
        while (entry.find()) {
            lines.put(Integer.valueOf(entry.group("position")), Integer.valueOf(entry.group("line")));
        }
        return lines;
    }

    private void addMethods(List<MappedMember> lines) {
        int first = 0;
        for (int last = 0; last < lines.size(); last++) {
            MappedMember outermost = lines.get(last);
            if (last + 1 == lines.size() || !outermost.sharesLinesWith(lines.get(last + 1))) {
                boolean outline = outlines.contains(outermost.signature());
                // A method that R8 made is in no source. What was inlined into it takes its place.
                int end = outline || synthesized.contains(outermost.signature()) ? last : last + 1;
                method(outermost.obfuscatedName())
                        .add(new MappedRange(
                                outermost.obfuscatedLines(),
                                lines.subList(first, Math.min(end, first + MAX_INLINED_CALLS)),
                                outline,
                                outlineCalls.getOrDefault(outermost, Map.of())));
                first = last + 1;
            }
        }
    }

    Set<String> fieldNames() {
        return fields.keySet();
    }

    /** The fields of that obfuscated name. Aggressive overloading gives one name to fields of several types. */
    List<MappedMember> fields(String name) {
        return fields.getOrDefault(name, List.of());
    }

    /** For one of the wanted methods. If the mapping lacks it, it has no names and no lines. */
    MappedMethod method(String name) {
        return methods.computeIfAbsent(name, unmapped -> new MappedMethod());
    }

    /**
     * The file that R8 recorded. A class that was inlined here has its own in another section, so its name suggests the
     * file, and this class the language.
     */
    String sourceFile(String className, String printedFile) {
        String outer = className.split("\\$", 2)[0];
        if (sourceFile != null && !sourceFile.startsWith("R8$$") && outer.equals(original.split("\\$", 2)[0])) {
            return sourceFile;
        }
        // Kotlin puts the top-level functions of Shop.kt into a class ShopKt.
        String name = CodeNames.simpleName(outer);
        if (name.endsWith("Kt")) {
            return name.substring(0, name.length() - "Kt".length()) + ".kt";
        }
        return name + (requireNonNullElse(sourceFile, printedFile).endsWith(".kt") ? ".kt" : ".java");
    }
}
