package dev.headroom.heap;

import dev.headroom.art.CodeNames;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Notices that R8 or ProGuard has renamed a dump's classes, which hides from an analysis those that it knows by name.
 */
public final class ObfuscatedNames {
    private static final String MISSED = " Leaked Fragments and LruCaches of AndroidX are missed where R8 has renamed"
            + " them, and retainers do not match those of other builds.";
    private static final String NO_MAPPING = "The names look obfuscated, and the analysis had no mapping." + MISSED
            + " Give analyze --mapping, or upload the mapping and then this dump again.";
    private static final String WRONG_MAPPING =
            "The names look obfuscated in spite of the mapping, which may be another build's." + MISSED;

    // a.b, o.zk3, Q0.C2
    private static final Pattern GENERATED = Pattern.compile("[a-z]{1,3}|[A-Za-z]{1,2}\\d");

    /** An app keeps many names even so: its activities, its views, and whatever it finds by reflection. */
    private static final int ONE_IN = 4;

    private ObfuscatedNames() {}

    public static boolean areIn(DumpAnalysis analysis) {
        Stream<String> onPaths = analysis.retainers().stream()
                .flatMap(retainer -> retainer.path().steps().stream())
                .map(RootPath.Step::className);
        List<String> ofApp = Stream.concat(analysis.classes().stream().map(DumpAnalysis.ClassTotal::className), onPaths)
                .filter(name -> !name.endsWith("[]") && !CodeNames.isPlatform(name))
                .distinct()
                .toList();
        long generated = ofApp.stream()
                .filter(name -> GENERATED
                        .matcher(CodeNames.simpleName(name).split("\\$", 2)[0])
                        .matches())
                .count();
        return generated > 0 && ONE_IN * generated >= ofApp.size();
    }

    /** The analysis, with a note on what it has missed if its names are obfuscated. */
    public static DumpAnalysis noted(DumpAnalysis analysis, boolean hadMapping) {
        return areIn(analysis) ? analysis.withNote(hadMapping ? WRONG_MAPPING : NO_MAPPING) : analysis;
    }
}
