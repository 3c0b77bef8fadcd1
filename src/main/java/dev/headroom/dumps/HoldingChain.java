package dev.headroom.dumps;

import dev.headroom.art.AppCode;
import dev.headroom.art.CodeNames;
import dev.headroom.art.Containers;
import dev.headroom.heap.RootPath;
import dev.headroom.heap.RootPath.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;

/** The references among which the fault lies, so that cutting any one of them would free a retainer. */
public record HoldingChain(List<Step> steps) {
    /** A class or a running thread stays whatever refers to it, so cutting a reference before one frees nothing. */
    static HoldingChain of(RootPath path) {
        List<Step> steps = path.steps();
        int start = steps.size() - 1;
        while (start > 0
                && !steps.get(start).isStatic()
                && !steps.get(start).reference().startsWith("<")) {
            start--;
        }
        return new HoldingChain(steps.subList(Math.max(0, start), steps.size()));
    }

    /**
     * The last field in the app's source. What an inner class or a lambda captured is none, since no code can clear it.
     */
    public Optional<Step> appsField(AppCode app) {
        return last(step -> CodeNames.isDeclaredField(step.reference()) && app.owns(step.owner()));
    }

    /** That field, or else the last value that the app's code captured. */
    public Optional<Step> appsReference(AppCode app) {
        return appsField(app).or(() -> last(step -> isAppsCapture(step, app)));
    }

    /** The app's field, or else the last reference that is not a collection's own. */
    Optional<Step> signingStep() {
        return appsField(AppCode.UNKNOWN)
                .or(() -> last(step -> isAppsCapture(step, AppCode.UNKNOWN)
                        || (CodeNames.isDeclaredField(step.reference())
                                && (step.isStatic() || !Containers.holdsBulk(step.owner())))));
    }

    /**
     * One reference alone signs, since the way to it, the kind of collection in it and the insides of libraries all
     * differ between builds, devices and formats. Where only a local variable or a root holds the objects, their class
     * does: a Perfetto graph does not say whose local it is.
     */
    String signature(String heldClass) {
        String key = signingStep()
                .map(step -> CodeNames.stableClass(step.owner()) + "." + CodeNames.withoutNumbers(step.reference()))
                .orElseGet(() -> "root of " + CodeNames.stableClass(heldClass));
        return DigestUtils.sha256Hex(key).substring(0, 16);
    }

    private static boolean isAppsCapture(Step step, AppCode app) {
        return CodeNames.isCapture(step.reference()) && app.owns(step.owner());
    }

    private Optional<Step> last(Predicate<Step> test) {
        return steps.stream().filter(test).reduce((earlier, later) -> later);
    }
}
