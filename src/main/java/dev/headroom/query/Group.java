package dev.headroom.query;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/** Figures for one group. In JSON, its dimensions and figures are the fields of one object. */
public record Group<T>(
        @JsonUnwrapped GroupKey key, @JsonUnwrapped T figures) {
    public String value(Dimension dimension) {
        return key.value(dimension);
    }
}
