package dev.headroom.dumps;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.headroom.art.AppCode;
import dev.headroom.dumps.LeaksOnPaths.Blame;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.Retainer;
import dev.headroom.heap.RootPath;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A dump's suspects: its retainers, added up by the field that is to blame for each.
 *
 * <p>Objects that two fields share go to the field that holds more of the whole heap. So a listener list with all the
 * screens keeps the blame whether a back stack holds none of them, half or most.
 *
 * @param appClasses some of the dump's classes that are neither the platform's nor a well-known library's, from which
 *     to tell whose code is whose
 */
public record Lineup(List<Suspect> suspects, List<String> appClasses) {
    private static final int MAX_APP_CLASSES = 200;

    /** Fields that hold about as much are told apart by name, since their order by size is chance. */
    private static final double ABOUT_AS_MUCH = 0.9;

    /** A field with less of a retainer than this, next to its main holder, can't be what keeps it. */
    private static final double LEAST_PART = 0.5;

    /** One field's hold on a share of one retainer. */
    private record Hold(String signature, Retainer retainer, String heldBy, RootPath path, Blame blame, double share) {
        static Hold of(Retainer retainer, String heldBy, RootPath path, double share, LeaksOnPaths leaks) {
            Blame blame = leaks.blame(path, retainer.retainedBytes());
            return new Hold(blame.chain().signature(retainer.className()), retainer, heldBy, path, blame, share);
        }

        /** A field of the app's says most, and a local variable least. */
        int vagueness() {
            if (blame.chain().appsField(AppCode.UNKNOWN).isPresent()) {
                return 0;
            }
            return blame.chain().signingStep().isPresent() ? 1 : 2;
        }
    }

    static Lineup of(DumpAnalysis analysis) {
        var leaks = new LeaksOnPaths(analysis.leaks());
        List<List<Hold>> holds = analysis.retainers().stream()
                .map(retainer -> holdsOn(retainer, leaks))
                .toList();
        Map<String, Double> heldInAll = new HashMap<>();
        holds.stream()
                .flatMap(List::stream)
                .forEach(hold ->
                        heldInAll.merge(hold.signature, hold.share * hold.retainer.retainedBytes(), Double::sum));

        List<Suspect> suspects = holds.stream()
                .map(rivals -> toBlame(rivals, heldInAll))
                .collect(groupingBy(Hold::signature, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(Lineup::suspect)
                .toList();
        return new Lineup(suspects, appClasses(analysis, suspects));
    }

    public Optional<Suspect> find(String signature) {
        return suspects.stream()
                .filter(suspect -> suspect.signature().equals(signature))
                .findAny();
    }

    /** The new signature for each old one that restored names have changed. Sizes tell which suspect is which. */
    Map<String, String> renamedFrom(Lineup earlier) {
        Map<String, String> renamed = new HashMap<>();
        for (Suspect old : earlier.suspects) {
            List<Suspect> alike = suspects.stream()
                    .filter(now -> now.heapBytes() == old.heapBytes() && now.nativeBytes() == old.nativeBytes())
                    .toList();
            if (alike.size() == 1 && find(old.signature()).isEmpty()) {
                renamed.put(old.signature(), alike.get(0).signature());
            }
        }
        return renamed;
    }

    private static List<Hold> holdsOn(Retainer retainer, LeaksOnPaths leaks) {
        if (retainer.holdings().isEmpty()) {
            return List.of(Hold.of(retainer, retainer.heldBy(), retainer.path(), 1, leaks));
        }
        double most = retainer.holdings().get(0).share();
        return retainer.holdings().stream()
                .filter(holding -> holding.share() >= LEAST_PART * most)
                .map(holding -> Hold.of(retainer, holding.heldBy(), holding.path(), holding.share(), leaks))
                .toList();
    }

    private static Hold toBlame(List<Hold> rivals, Map<String, Double> heldInAll) {
        double most = rivals.stream()
                .mapToDouble(hold -> requireNonNull(heldInAll.get(hold.signature)))
                .max()
                .orElseThrow();
        return rivals.stream()
                .filter(hold -> requireNonNull(heldInAll.get(hold.signature)) >= ABOUT_AS_MUCH * most)
                .min(Comparator.comparingInt(Hold::vagueness).thenComparing(Hold::heldBy))
                .orElseThrow();
    }

    /** The holds come biggest first, as the retainers do. */
    private static Suspect suspect(List<Hold> ofField) {
        Hold main = ofField.get(0);
        List<Retainer> retainers = ofField.stream().map(Hold::retainer).toList();

        Stream<String> holders = retainers.stream().flatMap(retainer -> retainer.holders().stream());
        return new Suspect(
                main.signature,
                main.retainer.className(),
                main.heldBy,
                Stream.concat(Stream.of(main.heldBy), holders).distinct().toList(),
                main.retainer.count(),
                main.retainer.contents(),
                Retainer.heapBytes(retainers),
                retainers.stream().mapToLong(Retainer::nativeBytes).sum(),
                main.path,
                main.blame.chain(),
                main.blame.leakSignature());
    }

    private static List<String> appClasses(DumpAnalysis analysis, List<Suspect> suspects) {
        Stream<String> onPaths = suspects.stream()
                .flatMap(suspect -> suspect.path().steps().stream())
                .map(RootPath.Step::owner);
        return Stream.concat(onPaths, analysis.classes().stream().map(DumpAnalysis.ClassTotal::className))
                .filter(AppCode.UNKNOWN::owns)
                .distinct()
                .limit(MAX_APP_CLASSES)
                .toList();
    }
}
