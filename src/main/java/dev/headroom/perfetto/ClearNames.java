package dev.headroom.perfetto;

import dev.headroom.mapping.Mapping;

/** Restores obfuscated names. One that it does not know stays as it is. */
interface ClearNames {
    /** {@code location} is the file that the class was loaded from, or empty. */
    String className(String dumped, String location);

    /** As {@code com.example.Feed.items}. */
    String qualifiedField(String dumpedOwner, String dumpedName);

    static ClearNames of(Mapping mapping) {
        return new ClearNames() {
            @Override
            public String className(String dumped, String location) {
                return mapping.className(dumped);
            }

            @Override
            public String qualifiedField(String dumpedOwner, String dumpedName) {
                return mapping.className(dumpedOwner) + "." + mapping.fieldName(dumpedOwner, dumpedName);
            }
        };
    }
}
