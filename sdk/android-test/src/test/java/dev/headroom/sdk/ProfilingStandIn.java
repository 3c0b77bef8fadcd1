package dev.headroom.sdk;

import android.os.Bundle;
import android.os.CancellationSignal;
import android.os.ProfilingManager;
import android.os.ProfilingResult;
import android.os.ProfilingTrigger;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.util.ReflectionHelpers;
import org.robolectric.util.ReflectionHelpers.ClassParameter;

/** Robolectric has no shadow of {@code ProfilingManager}. This one delivers results as AOSP's source says it does. */
@Implements(value = ProfilingManager.class, minSdk = 35)
public class ProfilingStandIn {
    final List<Consumer<ProfilingResult>> listeners = new CopyOnWriteArrayList<>();
    final Set<Integer> triggers = ConcurrentHashMap.newKeySet();

    /** Each as its type and its tag. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    volatile CancellationSignal cancellation;

    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();

    @Implementation
    protected void requestProfiling(
            int type,
            Bundle parameters,
            String tag,
            CancellationSignal signal,
            Executor executor,
            Consumer<ProfilingResult> listener) {
        requests.add(type + " " + tag);
        cancellation = signal;
    }

    @Implementation
    protected void registerForAllProfilingResults(Executor executor, Consumer<ProfilingResult> listener) {
        listeners.add(listener);
        deliver();
    }

    @Implementation
    protected void unregisterForAllProfilingResults(Consumer<ProfilingResult> listener) {
        listeners.removeIf(registered -> listener == null || registered.equals(listener));
    }

    /** Of API 36 and later, so no shadow's method. */
    public void addProfilingTriggers(List<ProfilingTrigger> added) {
        added.forEach(trigger -> triggers.add(trigger.getTriggerType()));
    }

    /** The file appears only once the app has a listener, and all those that it has by then are told. */
    Path finish(String fileName, byte[] content, int errorCode) {
        Path file = RuntimeEnvironment.getApplication().getFilesDir().toPath().resolve("profiling/" + fileName);
        ProfilingResult result = ReflectionHelpers.callConstructor(
                ProfilingResult.class,
                ClassParameter.from(int.class, errorCode),
                ClassParameter.from(String.class, file.toString()),
                ClassParameter.from(String.class, null),
                ClassParameter.from(String.class, null));
        waiting.add(() -> {
            try {
                Files.createDirectories(file.getParent());
                Files.write(file, content);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            listeners.forEach(listener -> listener.accept(result));
        });
        deliver();
        return file;
    }

    private void deliver() {
        while (!listeners.isEmpty() && !waiting.isEmpty()) {
            waiting.remove().run();
        }
    }
}
