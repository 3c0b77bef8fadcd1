package dev.headroom.ooms;

import dev.headroom.query.SessionSearch;
import dev.headroom.telemetry.OomKind;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the sessions that an {@link OomGroup} counts as fatal. */
public final class OomDeaths {
    private OomDeaths() {}

    /**
     * Those that died in the window, of an error of this kind.
     *
     * @param stackSignature that of a group that is a place in the code
     * @param screen that of any other group, and empty for the group that names none
     */
    public static SessionSearch.Condition of(OomKind kind, @Nullable String stackSignature, @Nullable String screen) {
        Map<String, Object> values = new HashMap<>(Map.of("oomKind", kind.toString()));
        String place = "";
        if (stackSignature != null) {
            place += " and stack_signature = :oomStack";
            values.put("oomStack", stackSignature);
        }
        if (screen != null) {
            place += " and stack_signature is null and coalesce(screen, '') = :oomScreen";
            values.put("oomScreen", screen);
        }
        return new SessionSearch.Condition("""
                s.key in (select session_key from ooms
                          where app_number = :app and at >= :from and at < :to and fatal and kind = :oomKind%s)""".formatted(place), values);
    }
}
