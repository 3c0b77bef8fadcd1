package dev.headroom.upgrade;

import dev.headroom.testing.TestDatabase;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.postgresql.PGConnection;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What release 0.1.0 stored for a small simulated app, and what it then answered. {@link FormatOneRecorder} made it.
 *
 * @param batches all that were posted, to send again
 * @param answers by the resource that gave them
 * @param partitions each as the end of a {@code create table}
 * @param tables each in the text format of {@code COPY}, parents first
 */
record FormatOne(
        long writtenAt,
        String app,
        String ingestKey,
        String readToken,
        List<JsonNode> batches,
        Map<String, JsonNode> answers,
        List<String> partitions,
        Map<String, String> tables) {

    static final Path FILE = Path.of("src/test/resources/format-1.json.gz");

    static FormatOne read() throws IOException {
        try (var in = new GZIPInputStream(Files.newInputStream(FILE))) {
            return JsonMapper.shared().readValue(in, FormatOne.class);
        }
    }

    /** Makes an empty schema into the one that 0.1.0 left. */
    void restoreInto(TestDatabase database) throws SQLException, IOException {
        database.migrateAs010Did();
        try (Connection connection = DriverManager.getConnection(database.url());
                Statement statement = connection.createStatement()) {
            for (String partition : partitions) {
                statement.execute("create table " + partition);
            }
            for (Map.Entry<String, String> table : tables.entrySet()) {
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn("copy " + table.getKey() + " from stdin", new StringReader(table.getValue()));
            }
            for (String column : List.of("apps.number", "rollup_queue.id", "mappings.id", "regroup_queue.id")) {
                String[] name = column.split("\\.", 2);
                statement.execute("select setval(pg_get_serial_sequence('%1$s', '%2$s'), max(%2$s)) from %1$s"
                        .formatted(name[0], name[1]));
            }
            // The replica that was analysing a dump is gone, and its lease runs by the database's clock.
            statement.execute("update heap_dumps set held_until = now() - interval '1 s'");
        }
    }
}
