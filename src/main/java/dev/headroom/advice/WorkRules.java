package dev.headroom.advice;

import static dev.headroom.advice.LeakPattern.COROUTINE;
import static dev.headroom.advice.LeakPattern.HANDLER;
import static dev.headroom.advice.LeakPattern.LISTENER;
import static dev.headroom.advice.LeakPattern.THREAD;

import dev.headroom.telemetry.LeakTrace;
import java.util.Optional;
import java.util.regex.Pattern;

/** Leaks by work that has not ended. */
final class WorkRules {
    private static final Pattern CONTINUATION = Pattern.compile(
            "^kotlinx?\\.coroutines\\..*(?:Continuation|Coroutine|SuspendLambda|Flow\\w{0,4}Slot|Collector)");

    /** Where kotlinc keeps a suspended function's local variables. */
    private static final Pattern SUSPENDED_LOCAL = Pattern.compile("\\.L\\$\\d++$");

    private static final Pattern RX = Pattern.compile("^(?:io\\.reactivex|rx|com\\.jakewharton\\.rx\\w*+)\\.");

    private static final Pattern WORKER = Pattern.compile("""
            ^java\\.lang\\.Thread$ | ^Thread$ | ^java\\.util\\.Timer | ^android\\.os\\.(?:AsyncTask|HandlerThread)
            | ^java\\.util\\.concurrent\\.(?:FutureTask|\\w*?Executor)
            """, Pattern.COMMENTS);

    private static final Pattern HTTP_CALL =
            Pattern.compile("^(?:okhttp3|retrofit2)\\..*Call|^com\\.android\\.volley\\.");

    private WorkRules() {}

    /** What a coroutine captures is not at fault. It was launched in a scope that outlives the screen. */
    static Optional<LeakAdvice> coroutine(Suspects suspects) {
        return suspects.first(link -> link.holderIs(CONTINUATION) || link.is(SUSPENDED_LOCAL))
                .flatMap(start -> suspects.appsDoingFrom(start)
                        .map(own -> suspects.cut(
                                COROUTINE,
                                own,
                                "The coroutine in %s is still active. Launch it, or collect its Flow, in "
                                        + scopeFor(own, suspects.leaked()) + ", or cancel its Job %s.",
                                own.className()))
                        .or(() -> ForeignBug.unlessAppHolds(COROUTINE, suspects.last(), suspects)));
    }

    private static String scopeFor(Link coroutine, Leaked leaked) {
        if (ScreenRules.isInComposable(coroutine.className())) {
            return "a LaunchedEffect or a rememberCoroutineScope, which end with the composition";
        }
        if (leaked.isViewModel()) {
            return "viewModelScope, which ends with its lifecycle";
        }
        if (leaked.isActivity()) {
            return "a scope that ends with the activity's lifecycle (lifecycleScope with repeatOnLifecycle)";
        }
        return leaked.isService()
                ? "a LifecycleService's lifecycleScope"
                : "a lifecycle's scope (for a fragment, viewLifecycleOwner.lifecycleScope with repeatOnLifecycle)";
    }

    static Optional<LeakAdvice> rxSubscription(Suspects suspects) {
        return suspects.first(link -> link.holderIs(RX))
                .flatMap(suspects::appsDoingFrom)
                .map(subscriber -> suspects.cut(
                        LISTENER,
                        subscriber,
                        "The Rx subscription of %s was never disposed of. Keep its Disposable, as in a"
                                + " CompositeDisposable, and dispose of it %s.",
                        subscriber.className()));
    }

    static Optional<LeakAdvice> pendingMessage(Suspects suspects) {
        return suspects.last(link -> link.className().equals("android.os.Message"))
                .flatMap(message -> isAppsWork(message, suspects)
                        ? Optional.of(suspects.cut(
                                HANDLER,
                                message,
                                "A pending message holds %s. Call removeCallbacks or removeCallbacksAndMessages(null)"
                                        + " on its Handler or View, or cancel its timer, %s.",
                                suspects.handedOver(message).orElse(message.target())))
                        : ForeignBug.unlessAppHolds(HANDLER, message, suspects));
    }

    static Optional<LeakAdvice> thread(Suspects suspects) {
        return suspects.last(WorkRules::isWorker).flatMap(worker -> {
            if (!isAppsWork(worker, suspects)) {
                return ForeignBug.unlessAppHolds(THREAD, suspects.last(), suspects);
            }
            Link cut = suspects.last(link -> link.isAppsDoing() && !worker.isAfter(link))
                    .orElse(worker);
            return Optional.of(suspects.cut(
                    THREAD,
                    cut,
                    "Background work in %s is still running or queued. Cancel it %s, or give it only the data that it"
                            + " needs.",
                    cut.className()));
        });
    }

    /** Whether the carrier is or holds the app's code, or is a stock one that was given the leaking object itself. */
    private static boolean isAppsWork(Link carrier, Suspects suspects) {
        return suspects.appsDoingFrom(carrier).isPresent()
                || (carrier.equals(suspects.last()) && !ForeignBug.isThirdParty(carrier));
    }

    private static boolean isWorker(Link link) {
        if (link.step().isStatic() || link.field().equals("threadLocals")) {
            return false;
        }
        return link.field().equals(LeakTrace.LOCAL)
                || link.holderIs(WORKER)
                || link.holderIs(HTTP_CALL)
                || (link.className().endsWith("Thread") && link.isCapture());
    }
}
