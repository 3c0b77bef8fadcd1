package dev.headroom.reports;

import static java.util.Objects.requireNonNull;

import dev.headroom.apps.App;
import dev.headroom.telemetry.DeviceClass;
import dev.headroom.telemetry.PlayTier;
import dev.headroom.telemetry.ProcessState;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Google Play's limits on anonymous memory. Google may change them, so they are settings.
 *
 * @param games the ids of the apps that Play judges by its table for games
 * @param limitsGib by table, tier and state, each in lower case
 */
@ConfigurationProperties("headroom.play")
public record PlaySettings(@DefaultValue Set<String> games, Map<String, Map<String, Map<String, Double>>> limitsGib) {
    /** Play has one for apps, and a more generous one for games. */
    public enum Table {
        APP,
        GAME;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A misspelt key would otherwise leave the old limit in force without a word. */
    public PlaySettings {
        Set<String> known = new TreeSet<>();
        for (Table table : Table.values()) {
            for (PlayTier tier : PlayTier.values()) {
                PlayLimits.STATES.forEach(state -> known.add(table + "." + key(tier) + "." + state));
            }
        }
        limitsGib.forEach((table, tiers) -> tiers.forEach((tier, states) -> states.forEach((state, gib) -> {
            String name = table + "." + tier + "." + state;
            if (!known.contains(name) || !(gib > 0 && gib < 1024)) {
                throw new IllegalArgumentException("headroom.play.limits-gib." + name + " = " + gib
                        + " is no limit. They are in GiB, as in headroom.play.limits-gib.app.4g.foreground=2.25");
            }
        })));
    }

    public Table tableOf(App app) {
        return games.contains(app.id()) ? Table.GAME : Table.APP;
    }

    long limitBytes(Table table, PlayTier tier, ProcessState state) {
        Map<String, Double> states =
                requireNonNull(requireNonNull(limitsGib.get(table.toString())).get(key(tier)));
        return Math.round(requireNonNull(states.get(state.toString())) * 1024 * DeviceClass.MIB);
    }

    private static String key(PlayTier tier) {
        return tier.toString().toLowerCase(Locale.ROOT);
    }
}
