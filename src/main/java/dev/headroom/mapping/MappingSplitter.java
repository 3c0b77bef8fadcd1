package dev.headroom.mapping;

import com.carrotsearch.hppc.LongHashSet;
import dev.headroom.art.CodeNames;
import dev.headroom.text.TextFile;
import dev.headroom.text.UnreadableTextException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts a mapping of any size into sections as it streams past, so that it can be stored and then loaded by class. */
public final class MappingSplitter {
    private static final int MAX_SECTION = 16 << 20;
    private static final int MAX_CLASSES = 3_000_000;
    private static final int MAX_INDEX = 48 << 20;

    // com.example.Cart -> a.b:
    private static final Pattern CLASS =
            Pattern.compile("(?<original>\\S{1,600}?)\\s*+->\\s*+(?<obfuscated>[^\\s:#]{1,600}+)\\s*+:");

    /** What a mapping held. It has a {@linkplain MapIds map id} if R8 wrote one into its header. */
    public record Summary(int classes, @Nullable String mapId) {}

    private final TextFile file;
    private final Consumer<MappingSection> sink;
    private final LongHashSet seen = new LongHashSet();
    private final Map<String, StringBuilder> index = new TreeMap<>();
    private final StringBuilder text = new StringBuilder();
    private int indexLength;
    private String obfuscated = "";
    private String original = "";
    private boolean holdsObjects;
    private @Nullable String mapId;

    private MappingSplitter(TextFile file, Consumer<MappingSection> sink) {
        this.file = file;
        this.sink = sink;
    }

    /**
     * Hands over every section, without the comments that restoring has no use for.
     *
     * @param in plain or gzip; left open
     * @throws UnreadableTextException if it is no mapping or passes a limit; discard the sections had until then
     */
    public static Summary split(InputStream in, Consumer<MappingSection> sink) throws IOException {
        return TextFile.read(in, file -> new MappingSplitter(file, sink).run());
    }

    private Summary run() throws IOException {
        for (String line = file.nextLine(); line != null; line = file.nextLine()) {
            accept(line.strip());
        }
        if (seen.isEmpty()) {
            throw new UnreadableTextException(
                    "This is no R8 or ProGuard mapping: it has no line like com.example.Cart -> a.b:");
        }
        endClass();
        index.forEach((page, names) -> sink.accept(new MappingSection(page, "", names.toString())));
        return new Summary(seen.size(), mapId);
    }

    private void accept(String line) {
        boolean comment = line.startsWith("#");
        if (comment && seen.isEmpty() && mapId == null) {
            mapId = MapIds.inHeader(line).orElse(null);
        }
        if (line.isEmpty() || (comment && (seen.isEmpty() || file.tooLong() || !MappedClass.needs(line)))) {
            return;
        }
        if (file.tooLong()) {
            throw problem("is longer than " + TextFile.MAX_LINE + " characters");
        }
        if (line.indexOf(0) >= 0) {
            throw problem("is binary data, or UTF-16 without a byte order mark");
        }
        if (!comment && line.endsWith(":")) {
            startClass(line);
            return;
        }
        if (!comment && (seen.isEmpty() || !line.contains("->") || line.endsWith("->"))) {
            throw notMapping();
        }
        if (text.length() + line.length() > MAX_SECTION) {
            throw problem("takes its class past " + (MAX_SECTION >> 20) + " MiB");
        }
        holdsObjects =
                holdsObjects || (!comment && line.indexOf('(') < 0 && !CodeNames.isPrimitive(line.split(" ", 2)[0]));
        text.append(comment ? "" : "    ").append(line).append('\n');
    }

    private void startClass(String line) {
        Matcher names = CLASS.matcher(line);
        if (!names.matches()) {
            throw notMapping();
        }
        endClass();
        original = names.group("original");
        obfuscated = names.group("obfuscated");
        if (!seen.add(hash(obfuscated))) {
            throw problem("maps a second class to " + obfuscated + "; send the mapping of one build");
        }
        if (seen.size() > MAX_CLASSES || indexLength > MAX_INDEX) {
            throw problem("is past the limit of " + MAX_CLASSES + " classes, or " + (MAX_INDEX >> 20)
                    + " MiB of their names");
        }
        text.append(original).append(" -> ").append(obfuscated).append(":\n");
    }

    private void endClass() {
        if (text.isEmpty()) {
            return;
        }
        sink.accept(new MappingSection(obfuscated, original, text.toString()));
        if (holdsObjects) {
            index.computeIfAbsent(
                            MappingSection.indexPage(CodeNames.simpleName(obfuscated)), page -> new StringBuilder())
                    .append(obfuscated)
                    .append('\n');
            indexLength += obfuscated.length() + 1;
        }
        text.setLength(0);
        holdsObjects = false;
    }

    /** 64-bit FNV-1a. Short names collide in {@code String.hashCode}, and millions of names would fill the heap. */
    private static long hash(String name) {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < name.length(); i++) {
            hash = (hash ^ name.charAt(i)) * 0x100000001b3L;
        }
        return hash;
    }

    private UnreadableTextException notMapping() {
        return problem("is neither a class (com.example.Cart -> a.b:) nor a member of one (int size -> a), so this is"
                + " no R8 or ProGuard mapping, or it is cut off");
    }

    private UnreadableTextException problem(String what) {
        return new UnreadableTextException("Line " + file.lineNumber() + " " + what);
    }
}
