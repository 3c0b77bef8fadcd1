package dev.headroom.triage;

import dev.headroom.database.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * What people have decided about one problem, such as a leak group. Its owner stores it in the {@link #COLUMNS}.
 *
 * @param status never regressed, which follows from {@link FixedVersions} and the reports
 * @param affectedVersions those that had the problem when it was resolved
 */
public record Triage(
        TriageStatus status,
        @Nullable Instant statusAt,
        @Nullable String fixedIn,
        List<String> affectedVersions,
        @Nullable String note,
        @Nullable String ticket) {
    public static final String COLUMNS = "status, status_at, fixed_in, affected_versions, note, ticket";

    /** The parameters that {@link #values} gives, for the columns. */
    public static final String VALUES = ":status, :statusAt::timestamptz, :fixedIn, :affected, :note, :ticket";

    public static Triage fromRow(ResultSet row) throws SQLException {
        return new Triage(
                TriageStatus.of(row.getString("status")),
                row.getObject("status_at") == null ? null : Rows.instant(row, "status_at"),
                row.getString("fixed_in"),
                List.of((String[]) row.getArray("affected_versions").getArray()),
                row.getString("note"),
                row.getString("ticket"));
    }

    public JdbcClient.StatementSpec values(JdbcClient.StatementSpec statement) {
        return statement
                .param("status", status.toString())
                .param("statusAt", statusAt == null ? null : Rows.timestamp(statusAt))
                .param("fixedIn", fixedIn)
                .param("affected", affectedVersions.toArray(String[]::new))
                .param("note", note)
                .param("ticket", ticket);
    }

    /**
     * Asking for the status that a problem shows changes nothing, so a repeated call does not move the fix. Resolving
     * one that has regressed starts afresh.
     *
     * @param shown the status that it has now, which may be regressed
     * @param versions all that have reported it
     */
    public Triage after(TriageChange request, TriageStatus shown, List<String> versions, Instant now) {
        TriageChange change = request.checked();
        String newNote = replaced(note, change.note());
        String newTicket = replaced(ticket, change.ticket());
        TriageStatus asked = change.status() == null ? shown : TriageStatus.of(change.status());
        if (change.fixedIn() == null ? asked == shown : change.fixedIn().equals(fixedIn)) {
            return new Triage(status, statusAt, fixedIn, affectedVersions, newNote, newTicket);
        }
        return new Triage(
                asked,
                now,
                change.fixedIn(),
                asked == TriageStatus.RESOLVED ? versions : List.of(),
                newNote,
                newTicket);
    }

    private static @Nullable String replaced(@Nullable String old, @Nullable String given) {
        if (given == null) {
            return old;
        }
        return given.isEmpty() ? null : given;
    }
}
