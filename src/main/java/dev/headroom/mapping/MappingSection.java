package dev.headroom.mapping;

import java.util.stream.Collectors;

/**
 * The part of an R8 or ProGuard mapping that is about one class, or one page of the mapping's index. Store both kinds
 * alike, under {@code obfuscatedName}, which is unique within a mapping.
 *
 * @param originalName empty for a page of the index
 */
public record MappingSection(String obfuscatedName, String originalName, String text) {
    private static final int INDEX_PAGES = 1024;

    /**
     * A leak trace names the class that declares an inherited field without its package. This page lists, one a line,
     * the classes that may be meant.
     */
    static String indexPage(String obfuscatedSimpleName) {
        return "#" + Math.floorMod(obfuscatedSimpleName.hashCode(), INDEX_PAGES);
    }

    public boolean isClass() {
        return !originalName.isEmpty();
    }

    /** Enough to restore the names of classes and fields. */
    public MappingSection withoutMethods() {
        return new MappingSection(
                obfuscatedName,
                originalName,
                text.lines()
                        .filter(line -> line.indexOf('(') < 0 && !line.startsWith("#"))
                        .collect(Collectors.joining("\n")));
    }
}
