package dev.headroom.database;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Nullable columns and times, which JDBC makes awkward. */
public final class Rows {
    private static final TypeReference<TreeMap<String, String>> TEXT_MAP = new TypeReference<>() {};

    private Rows() {}

    public static @Nullable Long optionalLong(ResultSet row, String column) throws SQLException {
        long value = row.getLong(column);
        return row.wasNull() ? null : value;
    }

    public static @Nullable Integer optionalInt(ResultSet row, String column) throws SQLException {
        int value = row.getInt(column);
        return row.wasNull() ? null : value;
    }

    /** A {@code jsonb} object of strings, in the order of its keys. */
    public static Map<String, String> textMap(ResultSet row, String column) throws SQLException {
        String json = row.getString(column);
        return json == null ? Map.of() : JsonMapper.shared().readValue(json, TEXT_MAP);
    }

    public static Instant instant(ResultSet row, String column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }

    public static long millis(ResultSet row, String column) throws SQLException {
        return instant(row, column).toEpochMilli();
    }

    /** A time as a statement's parameter. */
    public static OffsetDateTime timestamp(Instant time) {
        return time.atOffset(ZoneOffset.UTC);
    }
}
