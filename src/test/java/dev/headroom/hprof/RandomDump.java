package dev.headroom.hprof;

import static dev.headroom.hprof.AndroidDump.NODE;

import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import shark.GcRoot;

/** A small simulated heap in which objects hold each other at random, in every way that Shark treats specially. */
public final class RandomDump {
    private final AndroidDump dump;
    private final SplittableRandom random;
    private final long[] nodes;
    private final RandomPlatformObjects platform;

    private RandomDump(AndroidDump dump, SplittableRandom random) {
        this.dump = dump;
        this.random = random;
        nodes = LongStream.generate(dump::newId).limit(random.nextInt(5, 60)).toArray();
        platform = new RandomPlatformObjects(dump, random, this::node);
    }

    public static void write(Path file, long seed) {
        var random = new SplittableRandom(seed);
        long firstId = random.nextBoolean() ? 0x12c00000 : 0x7ffffc00;
        try (var dump = new AndroidDump(file, random.nextInt(21, 36), random.nextBoolean() ? 4 : 8, firstId)) {
            new RandomDump(dump, random).fill();
        }
    }

    /** With ids of four bytes, as on a phone. */
    static void writeNarrow(Path file, long seed) {
        try (var dump = new AndroidDump(file, 30)) {
            new RandomDump(dump, new SplittableRandom(seed)).fill();
        }
    }

    private void fill() {
        for (int i = 0; i < nodes.length; i++) {
            // Classes of their own make any other choice of path show in the signature.
            dump.type(NODE + i, NODE);
            dump.objectAt(nodes[i], NODE + i, "next", holder(), "other", holder());
        }
        dump.statics("com.example.App", Map.of("first", node(), "second", holder()));
        dump.statics("android.app.ActivityManager", Map.of("mContext", node()));
        dump.statics("android.text.TextLine", Map.of("sCached", node()));
        platform.activityThread();
        dump.thread("main", node());
        dump.thread("worker", node(), holder());
        dump.root(random.nextBoolean() ? new GcRoot.JniGlobal(node(), 0) : new GcRoot.JavaFrame(node(), 99, 0));
        dump.root(new GcRoot.VmInternal(node()));
    }

    private long node() {
        return nodes[random.nextInt(nodes.length)];
    }

    private long holder() {
        return switch (random.nextInt(26)) {
            case 0 -> dump.destroyedActivity(node());
            case 1 -> dump.watch(dump.chain(1, node()), "it was cleared");
            case 2 -> dump.list(node(), 0, node());
            case 3 -> dump.map(dump.string("key"), node(), node(), node(), node(), 0);
            case 4 -> dump.array(0, node(), node());
            case 5 -> weak();
            case 6 -> dump.object("android.animation.ObjectAnimator", "mTarget", weak());
            case 7 -> dump.object("android.os.MessageQueue", "mMessages", message(message(message(0))));
            case 8 -> dump.object(AndroidDump.ACTIVITY, "content", node());
            case 9 -> dump.object("android.view.View", "mContext", dump.destroyedActivity(0));
            case 10 -> dump.object("android.app.Fragment", "mFragmentManager", random.nextBoolean() ? node() : 0);
            case 11, 12, 13, 14, 15 -> node();
            case 16, 17, 18 -> platform.collection();
            case 19, 20, 21 -> platform.judged();
            default -> 0;
        };
    }

    private long weak() {
        return dump.object("java.lang.ref.WeakReference", "referent", node());
    }

    private long message(long next) {
        return dump.object("android.os.Message", "obj", node(), "next", next);
    }
}
