package dev.headroom.query;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonIgnore;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which group some figures are for.
 *
 * @param at the start of its hour or day, in a series
 */
public record GroupKey(
        @JsonIgnore @Nullable Instant at,
        @JsonIgnore List<Dimension> dimensions,
        @JsonIgnore List<String> values) {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

    public String value(Dimension dimension) {
        return values.get(dimensions.indexOf(dimension));
    }

    @JsonAnyGetter
    Map<String, Object> json() {
        Map<String, Object> fields = new LinkedHashMap<>();
        if (at != null) {
            fields.put("at", at);
        }
        for (int i = 0; i < values.size(); i++) {
            fields.put(dimensions.get(i).toString(), dimensions.get(i).json(values.get(i)));
        }
        return fields;
    }

    /** Sorts as people expect: 96M before 256M, and 8.9 before 8.10. */
    public static String sortText(String value) {
        return NUMBER.matcher(value)
                .replaceAll(number -> "0".repeat(18 - number.group().length()) + number.group());
    }
}
