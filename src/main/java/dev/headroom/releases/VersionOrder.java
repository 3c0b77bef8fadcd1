package dev.headroom.releases;

import static java.util.Objects.requireNonNull;

import dev.headroom.query.GroupKey;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts an app's versions in order of release, as far as their names and their arrival tell. */
public final class VersionOrder {
    private static final Pattern NUMBERED = Pattern.compile("[vV]?+(\\d++(?:\\.\\d++)*+)(?:[^\\p{Alnum}].*)?");

    private VersionOrder() {}

    /**
     * By number where every name starts with one, since a new Headroom meets old versions in any order. Otherwise,
     * and between equal numbers, as given.
     */
    public static List<String> sorted(List<String> byFirstSeen) {
        Map<String, String> numbers = new HashMap<>();
        for (String version : byFirstSeen) {
            Matcher name = NUMBERED.matcher(version);
            if (!name.matches()) {
                return byFirstSeen;
            }
            numbers.put(version, GroupKey.sortText(name.group(1)));
        }
        return byFirstSeen.stream()
                .sorted(Comparator.comparing(version -> requireNonNull(numbers.get(version))))
                .toList();
    }
}
