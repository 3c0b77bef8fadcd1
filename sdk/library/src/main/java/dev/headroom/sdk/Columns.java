package dev.headroom.sdk;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns the readings of a spool file into one object of equally long arrays. That names each field once a batch and not
 * once a reading, which spares the radio and the server. The spool keeps rows, since each must be on disk at once.
 */
final class Columns {
    /** All that {@link Line} writes: a field with its value or the start of its object, or an object's end. */
    private static final Pattern TOKEN =
            Pattern.compile("(\"\\w+\":)(\\d+|true|false|\\{|\"[^\"\\\\]*(?:\\\\.[^\"\\\\]*)*\")|\\}");

    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Map<String, Columns> objects = new LinkedHashMap<>();
    private int rows;

    void add(String line) {
        read(TOKEN.matcher(line), rows++);
    }

    boolean isEmpty() {
        return rows == 0;
    }

    void appendTo(StringBuilder json) {
        append(json, rows);
    }

    private void read(Matcher token, int row) {
        String key;
        while (token.find() && (key = token.group(1)) != null) {
            String value = token.group(2);
            if ("{".equals(value)) {
                object(key).read(token, row);
            } else {
                column(key).set(row, String.valueOf(value));
            }
        }
    }

    private Columns object(String key) {
        Columns object = objects.get(key);
        if (object == null) {
            object = new Columns();
            objects.put(key, object);
        }
        return object;
    }

    private Column column(String key) {
        Column column = columns.get(key);
        if (column == null) {
            column = new Column();
            columns.put(key, column);
        }
        return column;
    }

    private void append(StringBuilder json, int length) {
        String separator = "";
        json.append('{');
        for (Map.Entry<String, Column> column : columns.entrySet()) {
            column.getValue().set(length - 1, "null");
            json.append(separator).append(column.getKey()).append('[');
            json.append(column.getValue().values).append(']');
            separator = ",";
        }
        for (Map.Entry<String, Columns> object : objects.entrySet()) {
            object.getValue().append(json.append(separator).append(object.getKey()), length);
            separator = ",";
        }
        json.append('}');
    }

    private static final class Column {
        final StringBuilder values = new StringBuilder();
        private int length;

        /** Gives the rows before it null. A row that has a value keeps it. */
        void set(int row, String value) {
            for (; length <= row; length++) {
                values.append(length == 0 ? "" : ",").append(length == row ? value : "null");
            }
        }
    }
}
