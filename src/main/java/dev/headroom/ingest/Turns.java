package dev.headroom.ingest;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The batches that wait for a commit, in a line for each app, and the rule by which the apps take turns.
 *
 * <p>A commit is shared evenly among the apps that wait, so a long line delays only its own app. That alone would still
 * make everybody wait out the commits of an app that sends the largest batches. So quiet apps, those with little
 * unstored, never share a commit with busy ones, and one spare commit may run for them while the usual ones are taken.
 * It takes no app that is in a commit already: a single app's batches would only be split into smaller, dearer groups.
 *
 * <p>With the database across a network, a commit of usual batches mostly waits for its round trips. So further commits
 * may run beside it, once enough batches wait to be worth one. The largest batches keep a core busy, and get none.
 */
final class Turns<T extends Turns.Costed> {
    /** Each batch takes a slot in PostgreSQL's shared lock table. */
    static final int GROUP_BATCHES = 128;

    /** About the largest batch. */
    static final long GROUP_COST = 40_000;

    /** About twenty of the SDK's usual batches. */
    static final long QUIET_COST = 3_000;

    /** A commit's own cost is about that of ten batches. */
    static final int BATCHES_FOR_FURTHER_COMMIT = 32;

    interface Costed {
        int appNumber();

        /** The work of storing it, in events. */
        long cost();
    }

    /** What one commit stores. It must be given back to {@link #finish}. */
    record Group<T>(List<T> batches, boolean spare) {}

    private final class Line {
        final Queue<T> waiting = new ArrayDeque<>();

        /** Of the batches that wait, and of those in a commit. */
        long unstoredCost;

        int inCommits;

        boolean isQuiet() {
            return unstoredCost <= QUIET_COST;
        }

        boolean fitsSpare() {
            return isQuiet() && inCommits == 0;
        }
    }

    private final Map<Integer, Line> lines = new HashMap<>();

    /** The lines in which a batch waits, with the one that has waited longest for its turn first. */
    private final Set<Line> rotation = new LinkedHashSet<>();

    private final int usualCommits;
    private final int mostCommits;

    /** Not counting the spare one. */
    private int commits;

    private long costInCommits;
    private int waitingBatches;
    private boolean spareIsFree = true;
    private boolean closed;

    /** One more thread than {@code mostCommits} is to call {@link #next}. */
    Turns(int usualCommits, int mostCommits) {
        this.usualCommits = usualCommits;
        this.mostCommits = mostCommits;
    }

    /** False after {@link #close}. */
    synchronized boolean add(T batch) {
        if (closed) {
            return false;
        }
        Line line = lines.computeIfAbsent(batch.appNumber(), app -> new Line());
        line.waiting.add(batch);
        line.unstoredCost += batch.cost();
        waitingBatches++;
        rotation.add(line);
        if (mayCommit() || (spareIsFree && line.fitsSpare())) {
            notify();
        }
        return true;
    }

    /** Waits for a group. Null once it is closed, and the rest is in other threads' hands. */
    synchronized @Nullable Group<T> next() throws InterruptedException {
        Group<T> group;
        while ((group = poll()) == null && !closed) {
            wait();
        }
        if (!rotation.isEmpty() && (mayCommit() || rotation.stream().anyMatch(Line::fitsSpare))) {
            notify();
        }
        return group;
    }

    /** The group that may be committed now, if any. */
    synchronized @Nullable Group<T> poll() {
        if (mayCommit() && !rotation.isEmpty()) {
            commits++;
            List<Line> busy = rotation.stream().filter(line -> !line.isQuiet()).toList();
            return new Group<>(takeFrom(busy.isEmpty() ? List.copyOf(rotation) : busy), false);
        }
        List<Line> quiet = rotation.stream().filter(Line::fitsSpare).toList();
        if (spareIsFree && !quiet.isEmpty()) {
            spareIsFree = false;
            return new Group<>(takeFrom(quiet), true);
        }
        return null;
    }

    synchronized void finish(Group<T> group) {
        spareIsFree |= group.spare;
        commits -= group.spare ? 0 : 1;
        group.batches.forEach(this::forget);
    }

    /** Takes out every batch that waits. */
    synchronized List<T> drain() {
        List<T> all = new ArrayList<>();
        for (Line line : List.copyOf(rotation)) {
            moveTo(all, line, Integer.MAX_VALUE, Long.MAX_VALUE);
        }
        all.forEach(this::forget);
        return all;
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    private boolean mayCommit() {
        return commits < usualCommits
                || (commits < mostCommits
                        && waitingBatches >= BATCHES_FOR_FURTHER_COMMIT
                        && costInCommits < GROUP_COST);
    }

    /** Gives each line an equal part, and goes round again while short lines leave some of theirs. */
    private List<T> takeFrom(List<Line> chosen) {
        List<T> group = new ArrayList<>();
        long cost = 0;
        Queue<Line> round = new ArrayDeque<>(chosen);
        while (!round.isEmpty() && group.size() < GROUP_BATCHES && cost < GROUP_COST) {
            Line line = round.remove();
            int mostBatches = Math.min(Math.max(1, GROUP_BATCHES / chosen.size()), GROUP_BATCHES - group.size());
            cost += moveTo(group, line, mostBatches, GROUP_COST / chosen.size());
            if (!line.waiting.isEmpty()) {
                round.add(line);
            }
        }
        return group;
    }

    /** Moves at least one batch, sends the line to the back, and returns the cost of what it moved. */
    private long moveTo(List<T> group, Line line, int mostBatches, long enoughCost) {
        long cost = 0;
        for (int moved = 0; moved < mostBatches && cost < Math.max(1, enoughCost) && !line.waiting.isEmpty(); moved++) {
            T batch = line.waiting.remove();
            group.add(batch);
            cost += batch.cost();
            line.inCommits++;
            waitingBatches--;
            costInCommits += batch.cost();
        }
        rotation.remove(line);
        if (!line.waiting.isEmpty()) {
            rotation.add(line);
        }
        return cost;
    }

    private void forget(T batch) {
        Line line = requireNonNull(lines.get(batch.appNumber()));
        line.inCommits--;
        costInCommits -= batch.cost();
        line.unstoredCost -= batch.cost();
        if (line.inCommits == 0 && line.waiting.isEmpty()) {
            lines.remove(batch.appNumber());
        }
    }
}
