package dev.headroom.causes;

import dev.headroom.apps.App;
import dev.headroom.art.AppCode;
import dev.headroom.art.CodeNames;
import dev.headroom.dumps.Lineup;
import dev.headroom.dumps.Lineups;
import dev.headroom.dumps.Suspect;
import dev.headroom.heap.RootPath;
import dev.headroom.leaks.AppCodes;
import dev.headroom.leaks.LeakGroup;
import dev.headroom.leaks.LeakGroups;
import dev.headroom.triage.Triage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Names a cause from its newest death, and says what to cut. */
@Component
class CauseNames {
    private record Cut(
            @Nullable String reference,
            String advice,
            @Nullable String leakSignature) {}

    private final Lineups lineups;
    private final LeakGroups leaks;
    private final AppCodes codes;

    CauseNames(Lineups lineups, LeakGroups leaks, AppCodes codes) {
        this.lineups = lineups;
        this.leaks = leaks;
        this.codes = codes;
    }

    /** Empty if that dump has just been deleted, or signed anew. */
    Optional<Cause> describe(App app, CauseHistory.Past past) {
        return lineups.of(past.newestDump())
                .flatMap(lineup ->
                        lineup.find(past.signature).map(suspect -> cause(suspect, cut(app, lineup, suspect), past)));
    }

    private Cut cut(App app, Lineup lineup, Suspect suspect) {
        Optional<LeakGroup> leak = Optional.ofNullable(suspect.leakSignature())
                .flatMap(signature -> leaks.currentSignature(app, signature))
                .map(signature -> leaks.find(app, List.of(signature)).get(signature));
        AppCode code = appCode(app, lineup);
        if (leak.isPresent()) {
            return new Cut(
                    referenceOf(leak.get(), suspect, code),
                    leak.get().advice(),
                    leak.get().signature());
        }
        String held = CodeNames.simpleName(
                suspect.contents() == null
                        ? suspect.className()
                        : suspect.contents().className());
        return suspect.keptBy()
                .appsField(code)
                .map(step -> new Cut(
                        name(step),
                        "This field keeps more %s objects than the heap has room for. Remove each when it is no longer needed, or bound their total size."
                                .formatted(held),
                        null))
                .orElseGet(() -> new Cut(
                        null,
                        "No field of the app's is on this path. Look for the code that hands %s objects to %s, and have it take them back or hand over fewer."
                                .formatted(held, suspect.heldBy()),
                        null));
    }

    /**
     * The group's, which its advice speaks of, if that is the app's. Where the cure is a call such as removeCallbacks,
     * the group names the platform's field that this clears, and that would not tell one cause from another.
     */
    private static @Nullable String referenceOf(LeakGroup leak, Suspect suspect, AppCode code) {
        return suspect.keptBy().steps().stream()
                .filter(step -> code.owns(step.owner()) && name(step).equals(leak.reference()))
                .findAny()
                .or(() -> suspect.keptBy().appsReference(code))
                .map(CauseNames::name)
                .orElse(null);
    }

    private static String name(RootPath.Step step) {
        return CodeNames.simpleName(step.owner()) + "." + step.reference();
    }

    /** An app's id need not be its package. Where it matches nothing in the dump, it says nothing. */
    private AppCode appCode(App app, Lineup lineup) {
        AppCode known = codes.of(app.number()).withScreens(lineup.appClasses());
        return lineup.appClasses().stream().anyMatch(known::owns) ? known : AppCode.UNKNOWN;
    }

    private static Cause cause(Suspect suspect, Cut cut, CauseHistory.Past past) {
        Triage triage = past.triage;
        List<String> versions = past.versionsOldestFirst();
        return new Cause(
                suspect.signature(),
                suspect.className(),
                suspect.count(),
                suspect.contents(),
                suspect.heldBy(),
                suspect.holders(),
                suspect.path(),
                cut.reference(),
                cut.advice(),
                cut.leakSignature(),
                past.status(),
                triage.statusAt(),
                triage.fixedIn(),
                past.regressedIn().orElse(null),
                past.fix().orElse(null),
                triage.note(),
                triage.ticket(),
                versions.get(0),
                versions.get(versions.size() - 1),
                past.firstAt(),
                past.lastAt());
    }
}
