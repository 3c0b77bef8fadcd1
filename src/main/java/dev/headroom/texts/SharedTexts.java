package dev.headroom.texts;

import dev.headroom.apps.App;
import dev.headroom.database.BulkInsert;
import dev.headroom.database.Writes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Stores each text once, for as long as a row refers to it.
 *
 * <p>A count of references would make every writer wait for the row of the commonest stack. Instead, a writer takes a
 * shared lock on the texts that it refers to, and whoever deletes references looks for others under an exclusive one.
 * Both lock in the order of the digests.
 */
@Component
public class SharedTexts {
    private static final int READ_AT_ONCE = 8;

    /** The update changes nothing, but locks a text that another writer has just added. */
    private static final BulkInsert.Statement<SharedText> INSERT = new BulkInsert<SharedText>("shared_texts")
            .uuid("digest", SharedText::digest)
            .text("body", SharedText::body)
            .upsert("digest", "body");

    /** A text of a batch, and the app that pays for it if it is new. */
    public record Offer(App app, SharedText text) {
        private UUID digest() {
            return text.digest();
        }
    }

    private final JdbcClient jdbc;
    private final TextBudget budget;

    SharedTexts(JdbcClient jdbc, TextBudget budget) {
        this.jdbc = jdbc;
        this.budget = budget;
    }

    /**
     * Adds the new texts of some reports, as far as their apps' budgets cover them.
     *
     * @return for each report the digest that its row may hold, or null if it has no text or that was dropped
     */
    public <R> List<@Nullable UUID> store(Writes writes, List<R> reports, Function<R, @Nullable Offer> textOf) {
        List<Optional<Offer>> offers = reports.stream()
                .map(report -> Optional.ofNullable(textOf.apply(report)))
                .toList();
        Set<UUID> kept = lock(
                offers.stream().flatMap(Optional::stream).map(Offer::digest).toList(), "key share");
        List<SharedText> added = new ArrayList<>();
        List<@Nullable UUID> digests = new ArrayList<>();
        for (Optional<Offer> offer : offers) {
            offer.filter(it -> !kept.contains(it.digest()) && budget.spend(it.app(), it.text()))
                    .ifPresent(paid -> {
                        kept.add(paid.digest());
                        added.add(paid.text());
                    });
            digests.add(offer.map(Offer::digest).filter(kept::contains).orElse(null));
        }
        storeUnbudgeted(writes, added);
        return digests;
    }

    /** For text that is stored already in another form. */
    public void storeUnbudgeted(Writes writes, List<SharedText> texts) {
        // PostgreSQL orders UUIDs as their text is ordered, which UUID.compareTo does not.
        Map<String, SharedText> inOrder = new TreeMap<>();
        texts.forEach(text -> inOrder.put(text.digest().toString(), text));
        INSERT.addTo(writes, inOrder.values());
    }

    public Optional<String> find(UUID digest) {
        return jdbc.sql("select body from shared_texts where digest = ?")
                .param(digest)
                .query(String.class)
                .optional();
    }

    /** What {@code reader} makes of each text that exists. Only a few are in memory at a time. */
    public <T> Map<UUID, T> read(Collection<UUID> digests, Function<String, T> reader) {
        List<UUID> all = digests.stream().distinct().toList();
        Map<UUID, T> results = new HashMap<>();
        for (int from = 0; from < all.size(); from += READ_AT_ONCE) {
            List<UUID> some = all.subList(from, Math.min(all.size(), from + READ_AT_ONCE));
            jdbc.sql("select digest, body from shared_texts where digest = any(:digests)")
                    .param("digests", some.toArray(UUID[]::new))
                    .query((RowCallbackHandler) row ->
                            results.put(row.getObject("digest", UUID.class), reader.apply(row.getString("body"))));
        }
        return results;
    }

    /**
     * Deletes those of these texts that have lost their last reference. Two transactions must not do so for one app at
     * once, or each would take the other's rows for references.
     *
     * @param table and {@code column} are the caller's own, and hold all references to these texts
     */
    public void deleteUnused(Collection<UUID> released, String table, String column) {
        // Looking twice spares a text that is plainly in use the lock, which writers would wait for.
        Set<UUID> locked = lock(unused(released, table, column), "update");
        if (!locked.isEmpty()) {
            jdbc.sql("delete from shared_texts where digest = any(:digests)")
                    .param("digests", unused(locked, table, column).toArray(UUID[]::new))
                    .update();
        }
    }

    /** One text may have a million references, so each round reads a few and strikes off the texts that they name. */
    private Set<UUID> unused(Collection<UUID> digests, String table, String column) {
        Set<UUID> left = new HashSet<>(digests);
        boolean struck = true;
        while (struck && !left.isEmpty()) {
            struck = left.removeAll(
                    jdbc.sql("select %s from %s where %s = any(:digests) limit 1000".formatted(column, table, column))
                            .param("digests", left.toArray(UUID[]::new))
                            .query(UUID.class)
                            .set());
        }
        return left;
    }

    /** Returns those that exist. */
    private Set<UUID> lock(Collection<UUID> digests, String strength) {
        return digests.isEmpty()
                ? new HashSet<>()
                : new HashSet<>(
                        jdbc.sql("select digest from shared_texts where digest = any(:digests) order by digest for "
                                        + strength)
                                .param("digests", digests.stream().distinct().toArray(UUID[]::new))
                                .query((row, i) -> row.getObject("digest", UUID.class))
                                .list());
    }
}
