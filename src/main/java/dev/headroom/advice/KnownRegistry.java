package dev.headroom.advice;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A place where Android or a common library keeps what apps register. Its field is not the app's to clear, but each
 * has a call that does.
 *
 * @param reference is found in {@code Class.field}
 * @param cure a format, as {@link Suspects#cut} takes it
 */
record KnownRegistry(Pattern reference, String cure) {
    /** A library that is found here mostly animates because the app told it to. */
    static final KnownRegistry ANIMATORS = of(
            "AnimationHandler\\.m\\w{0,20}Callback\\w{0,20}$",
            "An animator is still running, and holds %s. Call its cancel, or stop the library's animation that it drives, %s."
                    + " One that repeats never ends by itself.");

    private static final List<KnownRegistry> ALL = List.of(
            of(
                    "LoadedApk\\.mServices$|\\$ServiceDispatcher\\.m(?:Connection|Context)$",
                    "A service that %s bound is still bound. Call unbindService, on the Context that bound it, %s."),
            of(
                    "LoadedApk\\.mUnboundServices$|LoadedApk\\.mUnregisteredReceivers$",
                    "With StrictMode's leak checks on, Android remembers what %s unbound or unregistered. Bind and"
                            + " register with the application's Context."),
            of(
                    "LoadedApk\\.mReceivers$|\\$ReceiverDispatcher\\.m(?:Receiver|Context)$",
                    "%s is a receiver that is still registered, or the Context of one. Call unregisterReceiver %s."),
            undoneBy("LocalBroadcastManager\\.m(?:Receivers|Actions)$", "LocalBroadcastManager.unregisterReceiver"),
            undoneBy("ContentObserver\\$Transport\\.mContentObserver$", "unregisterContentObserver"),
            undoneBy("ConnectivityManager\\.sCallbacks$", "unregisterNetworkCallback"),
            undoneBy("SensorManager(?:\\.mSensorListeners|\\$SensorEventQueue\\.mListener)$", "unregisterListener"),
            undoneBy("LocationManager\\S{0,40}\\.[ms]\\w{0,20}Listeners?$", "removeUpdates"),
            undoneBy("AudioManager\\.mAudioFocusIdListenerMap$", "abandonAudioFocusRequest"),
            undoneBy("DisplayManagerGlobal\\.mDisplayListeners$", "unregisterDisplayListener"),
            undoneBy("\\.mActivityLifecycleCallbacks$", "unregisterActivityLifecycleCallbacks"),
            undoneBy(
                    "\\.mComponentCallbacks$|ComponentCallbacksController\\.mCallbacks$",
                    "unregisterComponentCallbacks"),
            undoneBy("Choreographer\\.mCallbackQueues$", "removeFrameCallback, or the view's removeCallbacks,"),
            undoneBy("EventBus\\.(?:subscriptionsByEventType|typesBySubscriber)$", "EventBus.unregister"),
            undoneBy(
                    "NavController\\w{0,4}\\.m?[oO]nDestinationChangedListeners$",
                    "removeOnDestinationChangedListener"),
            undoneBy("FragmentManager\\w{0,4}\\.mBackStackChangeListeners$", "removeOnBackStackChangedListener"),
            undoneBy("DrawerLayout\\.mListeners$", "removeDrawerListener"),
            of(
                    "ViewTreeObserver\\.mOn\\w{1,40}Listeners$",
                    "%s still listens to the window's ViewTreeObserver. Remove it %s, and while the view is attached:"
                            + " a detached view hands out another observer."),
            ANIMATORS,
            of(
                    "WindowManagerGlobal\\.m(?:Views|Roots)$",
                    "A window is still shown, and holds %s. Dismiss its dialog or popup, or call removeView, %s."),
            of(
                    "(?:LiveData|LiveEvent)\\.mObservers$",
                    "%s still observes this LiveData. Observe with the owner that ends with it, which in a fragment is"
                            + " viewLifecycleOwner. After observeForever, call removeObserver %s."),
            of(
                    "OnBackPressedDispatcher\\.m?[oO]nBackPressedCallbacks$|MenuHostHelper\\.m\\w{1,40}$",
                    "%s is still added to the activity. Add it with a lifecycle owner, which in a fragment is"
                            + " viewLifecycleOwner, or remove it %s."),
            of(
                    "LifecycleRegistry\\.m?[oO]bserverMap$",
                    "%s observes a lifecycle that outlasts it. Use its own, which in a fragment is viewLifecycleOwner's,"
                            + " or call removeObserver %s."),
            of(
                    "AppCompatDelegateImpl\\.mActionBar$",
                    "The activity keeps a fragment's toolbar as its action bar. Call setSupportActionBar(null) %2$s."));

    static Optional<KnownRegistry> at(Link link) {
        return ALL.stream().filter(registry -> link.is(registry.reference())).findFirst();
    }

    private static KnownRegistry undoneBy(String reference, String call) {
        return of(reference, "%s is still registered here. Call " + call + " %s.");
    }

    private static KnownRegistry of(String reference, String cure) {
        return new KnownRegistry(Pattern.compile(reference), cure);
    }
}
