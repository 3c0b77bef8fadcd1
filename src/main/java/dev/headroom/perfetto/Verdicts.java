package dev.headroom.perfetto;

import static dev.headroom.heap.Heap.NONE;

import dev.headroom.art.CodeNames;
import dev.headroom.heap.Heap;
import java.util.List;

/**
 * Judges the objects on a leak's path as LeakCanary's inspectors do, as far as references tell. A trace underlines the
 * references between the last object that is alive and the first that leaks, and those decide its group.
 */
final class Verdicts {
    private static final String VIEW = "android.view.View";
    private static final String APPLICATION = "android.app.Application";
    private static final List<String> SINGLETONS =
            List.of(APPLICATION, Lifecycles.ACTIVITY_THREAD, "android.view.inputmethod.InputMethodManager");

    /** Ends a walk along parents or wrappers that a damaged graph has made a loop of. */
    private static final int MAX_NESTING = 200;

    private final PerfettoHeap heap;
    private final Lifecycles lifecycles;
    private final int mainThread;

    Verdicts(PerfettoHeap heap, Lifecycles lifecycles) {
        this.heap = heap;
        this.lifecycles = lifecycles;
        mainThread = heap.reference(heap.staticReference("android.os.Looper", "sMainLooper"), "mThread");
    }

    Verdict of(int object) {
        if (heap.kind(object) == Heap.Kind.CLASS) {
            return Verdict.alive("a class is never leaking");
        }
        if (object == mainThread) {
            return Verdict.alive("the main thread always runs");
        }
        // The most specific class comes first: an Activity is also a ContextWrapper.
        for (var type = heap.type(object); type != null; type = type.superclass()) {
            if (SINGLETONS.contains(type.name)) {
                return Verdict.alive(CodeNames.simpleName(type.name) + " is a singleton");
            }
            Verdict verdict = switch (type.name) {
                case "java.lang.ClassLoader" -> Verdict.alive("A ClassLoader is never leaking");
                // A queue that has quit has dropped its messages, and is on no path.
                case "android.os.MessageQueue" -> Verdict.alive("its thread has yet to handle the message");
                case "android.content.ContextWrapper" -> ofWrapper(object);
                case "android.app.ContextImpl" -> ofOuterContext(heap.reference(object, "mOuterContext"));
                case VIEW -> ofView(object);
                case "android.widget.Editor" -> ofView(heap.reference(object, "mTextView"));
                case "android.view.ViewRootImpl" -> ofViewRoot(object);
                case "android.view.Window" -> ofWindow(object);
                case "android.widget.Toast" -> ofToast(heap.reference(object, "mTN"));
                case "androidx.lifecycle.LifecycleRegistry" -> onlyIfAlive(lifecycles.ofRegistry(object));
                case "androidx.compose.runtime.Recomposer" -> ofRecomposer(object);
                default -> Verdict.UNKNOWN;
            };
            if (!verdict.equals(Verdict.UNKNOWN)) {
                return verdict;
            }
        }
        return lifecycles.of(object);
    }

    private static Verdict onlyIfAlive(Verdict verdict) {
        return verdict.isAlive() ? verdict : Verdict.UNKNOWN;
    }

    private Verdict ofWrapper(int wrapper) {
        return !heap.isInstance(wrapper, Lifecycles.ACTIVITY) && isOfEndedActivity(wrapper)
                ? Verdict.leaking("it wraps a destroyed Activity")
                : Verdict.UNKNOWN;
    }

    private Verdict ofOuterContext(int outer) {
        if (heap.isInstance(outer, APPLICATION)) {
            return Verdict.alive("ContextImpl.mOuterContext is the Application");
        }
        Verdict verdict = heap.isInstance(outer, Lifecycles.ACTIVITY) ? lifecycles.of(outer) : Verdict.UNKNOWN;
        return verdict.equals(Verdict.UNKNOWN)
                ? verdict
                : new Verdict(verdict.leaking(), "ContextImpl.mOuterContext: " + verdict.reason());
    }

    private Verdict ofView(int view) {
        if (isOfEndedActivity(heap.reference(view, "mContext"))) {
            return Verdict.leaking("View.mContext references a destroyed activity");
        }
        int top = view;
        int above = heap.reference(view, "mParent");
        for (int depth = 0; depth < MAX_NESTING && heap.isInstance(above, VIEW); depth++) {
            top = above;
            above = heap.reference(top, "mParent");
        }
        boolean inWindow =
                above != NONE || (top != view && heap.type(top).name.equals("com.android.internal.policy.DecorView"));
        if (!inWindow) {
            return Verdict.UNKNOWN;
        }
        return heap.reference(view, "mAttachInfo") == NONE || heap.reference(top, "mAttachInfo") == NONE
                ? Verdict.leaking("View detached yet still part of window view hierarchy")
                : Verdict.alive("View attached");
    }

    private Verdict ofViewRoot(int root) {
        if (heap.reference(root, "mView") == NONE) {
            return Verdict.leaking("ViewRootImpl#mView is null");
        }
        return isOfEndedActivity(heap.reference(root, "mContext"))
                ? Verdict.leaking("ViewRootImpl.mContext references a destroyed activity")
                : Verdict.UNKNOWN;
    }

    /** An Activity destroys its own window, but not those of its dialogs. */
    private Verdict ofWindow(int window) {
        int context = heap.reference(window, "mContext");
        return heap.reference(context, "mWindow") == window && isOfEndedActivity(context)
                ? Verdict.leaking("its Activity is destroyed")
                : Verdict.UNKNOWN;
    }

    private Verdict ofToast(int notification) {
        if (heap.reference(notification, "mWM") == NONE) {
            return Verdict.UNKNOWN;
        }
        return heap.reference(notification, "mView") == NONE
                ? Verdict.leaking("This toast is done showing")
                : Verdict.alive("This toast is showing");
    }

    private Verdict ofRecomposer(int recomposer) {
        int state = heap.reference(heap.reference(recomposer, "_state"), "_state");
        for (String name : List.of("ShutDown", "ShuttingDown", "Idle", "PendingWork")) {
            if (state != NONE && state == heap.staticReference(heap.type(state).name, name)) {
                String reason = "Recomposer is in state " + name;
                return name.startsWith("Shut") ? Verdict.leaking(reason) : Verdict.alive(reason);
            }
        }
        return Verdict.UNKNOWN;
    }

    /** Whether the context is an Activity that has ended, or wraps one. */
    private boolean isOfEndedActivity(int outermost) {
        int context = outermost;
        for (int depth = 0; depth < MAX_NESTING && context != NONE; depth++) {
            if (heap.isInstance(context, Lifecycles.ACTIVITY)) {
                return lifecycles.of(context).isLeaking();
            }
            // A DecorContext wraps the application's context, and knows its Activity through its window.
            int window = heap.reference(context, "mPhoneWindow");
            context = window == NONE ? heap.reference(context, "mBase") : heap.reference(window, "mContext");
        }
        return false;
    }
}
