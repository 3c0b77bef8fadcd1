package dev.headroom.mapping;

import static java.util.Objects.requireNonNull;

import dev.headroom.art.CodeNames;
import dev.headroom.mapping.MappedMember.Lines;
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

    final String original;

    private final Map<String, List<MappedMember>> fields = new HashMap<>();
    private final Map<String, MappedMethod> methods = new HashMap<>();

    /** Signatures, since R8 marks only the first line about such a method. */
    private final Set<String> synthesized = new HashSet<>();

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
        Lines lines = member.obfuscatedLines();
        if (comment.contains(SYNTHESIZED)) {
            synthesized.add(member.signature());
        } else if (comment.contains(OUTLINE_CALL)) {
            if (lines != null) {
                method(member.obfuscatedName()).addOutlineCall(lines, lineByPosition(comment));
            }
        } else if (comment.contains(OUTLINE)) {
            method(member.obfuscatedName()).markAsOutline();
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

    /**
     * A method that R8 made only to hold inlined ones has a half-obfuscated name and is in no source. It is left out,
     * and the method that it holds takes its place as the outermost.
     */
    private void addMethods(List<MappedMember> lines) {
        for (int i = 0; i < lines.size(); i++) {
            MappedMember member = lines.get(i);
            boolean inlined = i + 1 < lines.size()
                    && member.sharesLinesWith(lines.get(i + 1))
                    && !synthesized.contains(lines.get(i + 1).signature());
            boolean holdsInlined = i > 0 && lines.get(i - 1).sharesLinesWith(member);
            if (!holdsInlined || !synthesized.contains(member.signature())) {
                method(member.obfuscatedName()).add(member, inlined);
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

    /** The file that R8 recorded, else the one that the class's name suggests. */
    String sourceFile(String className) {
        String outer = className.split("\\$", 2)[0];
        boolean recorded =
                sourceFile != null && !sourceFile.startsWith("R8$$") && outer.equals(original.split("\\$", 2)[0]);
        return recorded ? requireNonNull(sourceFile) : CodeNames.simpleName(outer) + ".java";
    }
}
