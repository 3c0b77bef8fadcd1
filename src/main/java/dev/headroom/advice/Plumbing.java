package dev.headroom.advice;

import dev.headroom.art.CodeNames;
import dev.headroom.art.Containers;
import dev.headroom.telemetry.LeakTrace;
import dev.headroom.telemetry.LeakTrace.Step;
import java.util.Set;
import java.util.regex.Pattern;

/** The steps of a path that nobody can be told to cut. Unlike {@link Containers}, these lists are in no signature. */
final class Plumbing {
    /** A trace names the class that declares a field without its package, so a subclass of these is known by name. */
    private static final Set<String> COLLECTIONS = words("""
            ArrayList LinkedList Vector ArrayDeque CopyOnWriteArrayList CopyOnWriteArraySet HashMap LinkedHashMap
            WeakHashMap IdentityHashMap ConcurrentHashMap Hashtable TreeMap HashSet TreeSet PriorityQueue ArrayMap
            SimpleArrayMap ArraySet SparseArray LongSparseArray LruCache AtomicReference""");

    /** Holders of a value or two: pairs, lazy values, captured variables, and the current value of what is observed. */
    private static final Pattern BOX = Pattern.compile("""
            ^(?:android\\.util|androidx\\.core\\.util|android\\.support\\.v4\\.util|kotlin)\\.(?:Pair|Triple)\\.
            | ^kotlin\\.\\w*LazyImpl\\._value$ | ^kotlin\\.jvm\\.internal\\.Ref\\$ | ^kotlin\\.properties\\.
            | \\$sam\\$[\\w$]{1,200}+\\.function$ | ^dagger\\.internal\\. | ^androidx\\.lifecycle\\.ViewModelLazy\\.cached$
            | LiveData\\.mData$ | \\.StateFlowImpl\\._state | \\.SharedFlowImpl\\.buffer$ | \\.Behavior(?:Subject|Relay)\\.value$
            | ^androidx\\.compose\\.runtime\\.(?:\\w*SnapshotMutableState|snapshots\\.SnapshotState(?:List|Map)\\b|external\\.)
            """, Pattern.COMMENTS);

    /** What apps' classes extend. */
    private static final Set<String> FRAMEWORK_CLASSES = words("""
            Application Activity ComponentActivity FragmentActivity AppCompatActivity Service ContextWrapper
            ContextThemeWrapper Fragment DialogFragment PreferenceFragmentCompat Dialog AppCompatDialog PopupWindow View
            ViewGroup TextView ImageView WebView RecyclerView RecyclerView$Adapter RecyclerView$ViewHolder ListAdapter
            BaseAdapter ArrayAdapter PagerAdapter FragmentStateAdapter PagingDataAdapter ViewModel LiveData Thread
            HandlerThread Handler AsyncTask Binder Drawable ViewDataBinding BaseObservable ContinuationImpl
            BaseContinuationImpl CallableReference""");

    /**
     * Early versions of LeakCanary print an inherited field as the subclass's, so these are known by their own names.
     */
    private static final Set<String> FRAMEWORK_FIELDS = words("""
            mLoadedApk mBase mActivityLifecycleCallbacks mComponentCallbacks mFragments mLifecycleRegistry
            mViewModelStore mChildFragmentManager mObservable mAttachInfo mListenerInfo mKeyedTags mBagOfTags
            mOnBackPressedDispatcher mMenuHostHelper threadLocals contextClassLoader completion""");

    private static final Pattern GENERATED = Pattern.compile("\\.databinding\\.|_ViewBinding$|\\.Dagger[A-Z]|\\.Hilt_");

    private Plumbing() {}

    /** Whether the step only passes on what its holder put into it. */
    static boolean isWrapper(Step step) {
        return isCollection(step)
                || BOX.matcher(step.className() + "." + step.reference()).find();
    }

    static boolean isCollection(Step step) {
        return !step.isStatic()
                && !step.reference().equals(LeakTrace.LOCAL)
                && (step.reference().startsWith("[")
                        || Containers.passesLeaksOn(step.className())
                        || COLLECTIONS.contains(step.owner()));
    }

    /** Whether an object of the app's has the field from a superclass or a code generator that is not the app's. */
    static boolean isFrameworkField(Step step) {
        boolean inherited = !step.owner().equals(CodeNames.simpleName(step.className()));
        return (inherited && FRAMEWORK_CLASSES.contains(step.owner()))
                || FRAMEWORK_FIELDS.contains(step.reference())
                || GENERATED.matcher(step.className()).find();
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
