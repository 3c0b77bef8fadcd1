package dev.headroom.mapping;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headroom.art.CodeNames;
import dev.headroom.leakcanary.PrintedTrace;
import dev.headroom.telemetry.LeakTrace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Restores the names that R8 or ProGuard changed in one build. It loads only the classes asked for. Thread-safe. */
public final class Mapping {
    private static final int CLASSES_PER_LOOKUP = 100;
    private static final int CACHED_CLASSES = 2_000;

    private final Function<Set<String>, ? extends Collection<MappingSection>> forNames;
    private final Function<Set<String>, ? extends Collection<MappingSection>> forStacks;
    private final Cache<String, Optional<MappedClass>> classes =
            Caffeine.newBuilder().maximumSize(CACHED_CLASSES).build();

    private Mapping(
            Function<Set<String>, ? extends Collection<MappingSection>> forNames,
            Function<Set<String>, ? extends Collection<MappingSection>> forStacks) {
        this.forNames = forNames;
        this.forStacks = forStacks;
    }

    /** A stored mapping: {@code lookup} finds the sections whose obfuscated name is in the set that it is given. */
    public static Mapping of(Function<Set<String>, ? extends Collection<MappingSection>> lookup) {
        return new Mapping(lookup, lookup);
    }

    /**
     * Keeps the file's classes and fields in memory, and reads it again for the methods of a stack trace.
     *
     * @throws UnreadableTextException if the file is no mapping
     */
    public static Mapping of(Path file) throws IOException {
        Map<String, MappingSection> withoutMethods = new HashMap<>();
        split(file, section -> withoutMethods.put(section.obfuscatedName(), section.withoutMethods()));
        return new Mapping(
                names -> names.stream()
                        .map(withoutMethods::get)
                        .filter(Objects::nonNull)
                        .toList(),
                names -> scan(file, names));
    }

    /** The trace with its classes and fields restored. It keeps the signature that the device gave it. */
    public LeakTrace restore(LeakTrace trace) {
        return new TraceRestorer(this).restore(PrintedTrace.of(trace)).toLeakTrace();
    }

    /** The stack trace with its names and lines restored, and inlined calls on lines of their own. */
    public String restoreStack(String stackTrace) {
        return StackRestorer.restore(stackTrace, (names, sink) -> inChunks(forStacks, names, sink));
    }

    /** The original name of a class or of an array of it, or the given one if the mapping has none. */
    public String className(String obfuscated) {
        String element = elementOf(obfuscated);
        return find(element)
                .map(found -> found.original + obfuscated.substring(element.length()))
                .orElse(obfuscated);
    }

    /** The original name of a field that the class itself declares, or the given one. */
    public String fieldName(String obfuscatedClass, String field) {
        List<MappedMember> fields =
                find(obfuscatedClass).map(found -> found.fields(field)).orElse(List.of());
        return fields.size() == 1 ? fields.get(0).name() : field;
    }

    /** Loads classes ahead of many calls, which would otherwise make one lookup each. */
    public void preload(Collection<String> obfuscatedNames) {
        var unused =
                classes.getAll(obfuscatedNames.stream().map(Mapping::elementOf).toList(), this::load);
    }

    Optional<MappedClass> find(String obfuscated) {
        return requireNonNull(classes.getAll(Set.of(obfuscated), this::load).get(obfuscated));
    }

    /** The text of the class's section, which for a mapping from a file lacks the methods. */
    String textOf(String obfuscated) {
        return forNames.apply(Set.of(obfuscated)).stream()
                .map(MappingSection::text)
                .findAny()
                .orElse("");
    }

    /** Visits the classes that have this obfuscated simple name, in any package, and a field that holds an object. */
    void forEachNamed(String simpleName, Consumer<MappedClass> visitor) {
        List<String> names = textOf(MappingSection.indexPage(simpleName))
                .lines()
                .filter(name -> CodeNames.simpleName(name).equals(simpleName))
                .toList();
        inChunks(forNames, names, section -> visitor.accept(new MappedClass(section, Set.of())));
    }

    private Map<String, Optional<MappedClass>> load(Set<? extends String> names) {
        Map<String, Optional<MappedClass>> loaded = new HashMap<>();
        names.forEach(name -> loaded.put(name, Optional.empty()));
        inChunks(
                forNames,
                names,
                section -> loaded.put(section.obfuscatedName(), Optional.of(new MappedClass(section, Set.of()))));
        return loaded;
    }

    private static void inChunks(
            Function<Set<String>, ? extends Collection<MappingSection>> lookup,
            Collection<? extends String> names,
            Consumer<MappingSection> sink) {
        List<String> all = List.copyOf(names);
        for (int from = 0; from < all.size(); from += CLASSES_PER_LOOKUP) {
            lookup.apply(Set.copyOf(all.subList(from, Math.min(all.size(), from + CLASSES_PER_LOOKUP)))).stream()
                    .filter(MappingSection::isClass)
                    .forEach(sink);
        }
    }

    private static String elementOf(String className) {
        return className.split("\\[", 2)[0];
    }

    private static List<MappingSection> scan(Path file, Set<String> names) {
        List<MappingSection> found = new ArrayList<>();
        try {
            split(file, section -> {
                if (names.contains(section.obfuscatedName())) {
                    found.add(section);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found;
    }

    private static void split(Path file, Consumer<MappingSection> sink) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            MappingSplitter.split(in, sink);
        }
    }
}
