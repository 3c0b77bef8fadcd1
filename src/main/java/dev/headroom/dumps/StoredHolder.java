package dev.headroom.dumps;

import dev.headroom.art.CodeNames;
import dev.headroom.heap.DumpAnalysis;
import dev.headroom.heap.DumpAnalysis.LruCache;
import dev.headroom.http.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** A retainer or a cache of one dump, as the report across dumps counts it: once for each signature. */
record StoredHolder(
        boolean cache,
        String signature,
        String className,
        String heldBy,
        List<String> otherHolders,
        long retainedBytes,
        long nativeBytes) {
    private static final int MAX_NAME = 500;

    StoredHolder {
        className = Text.clipped(className, MAX_NAME);
        heldBy = Text.clipped(heldBy, MAX_NAME);
        otherHolders =
                otherHolders.stream().map(name -> Text.clipped(name, MAX_NAME)).toList();
    }

    /** All the fields that hold a row of {@code dump_holders}, the main one first. */
    static List<String> holders(ResultSet row) throws SQLException {
        return Stream.concat(
                        Stream.of(row.getString("held_by")),
                        row.getString("other_holders").lines())
                .toList();
    }

    static Collection<StoredHolder> allOf(DumpAnalysis analysis) {
        Stream<StoredHolder> retainers = analysis.retainers().stream()
                .map(it -> new StoredHolder(
                        false,
                        it.signature(),
                        it.className(),
                        it.heldBy(),
                        it.holders().subList(1, it.holders().size()),
                        it.retainedBytes(),
                        it.nativeBytes()));
        Stream<StoredHolder> caches = analysis.lruCaches().stream()
                .map(it -> new StoredHolder(
                        true,
                        signature(it),
                        it.className(),
                        it.heldBy(),
                        List.of(),
                        it.retainedBytes(),
                        it.nativeBytes()));
        return Stream.concat(retainers, caches)
                .collect(Collectors.toMap(it -> it.cache() + it.signature(), it -> it, StoredHolder::plus))
                .values();
    }

    /** Those that can be added up: a cache inside another is already part of that one's size. */
    static List<LruCache> outermost(List<LruCache> caches) {
        return caches.stream()
                .filter(inner -> caches.stream().noneMatch(outer -> holds(outer, inner)))
                .toList();
    }

    private static boolean holds(LruCache outer, LruCache inner) {
        return outer.retainedBytes() > inner.retainedBytes()
                && inner.path().steps().stream()
                        .anyMatch(step -> !step.isStatic()
                                && step.retainedBytes() == outer.retainedBytes()
                                && step.className().equals(outer.className()));
    }

    private static String signature(LruCache cache) {
        return DigestUtils.sha1Hex(
                CodeNames.stableClass(cache.className()) + "\n" + CodeNames.withoutNumbers(cache.heldBy()));
    }

    private StoredHolder plus(StoredHolder other) {
        return new StoredHolder(
                cache,
                signature,
                className,
                heldBy,
                otherHolders,
                retainedBytes + other.retainedBytes,
                nativeBytes + other.nativeBytes);
    }
}
