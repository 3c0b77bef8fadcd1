package dev.headroom.notifications;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.incidents.Incident;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Which incidents are the same as one that was told. */
class IncidentEventsTest {
    private static final Instant NOON = Instant.parse("2027-01-04T12:00:00Z");
    private static final Incident ACME = incident(0, Map.of("manufacturer", "Acme"));
    private static final Incident ACME_ON_34 = incident(2, Map.of("manufacturer", "Acme", "apiLevel", 34));

    @Test
    void oneWhoseStartOrSliceMovesIsTheSame() {
        assertThat(newsAfter(ACME, ACME_ON_34)).isEmpty();
        assertThat(newsAfter(ACME_ON_34, incident(0, Map.of()))).isEmpty();
        assertThat(newsAfter(ACME_ON_34, incident(-30, ACME_ON_34.where()))).isEmpty();
    }

    @Test
    void oneBesideItOrElsewhereOrMuchLaterIsAnother() {
        assertThat(newsAfter(ACME, ACME, incident(1, Map.of()))).hasSize(1);
        assertThat(newsAfter(ACME, incident(0, Map.of("manufacturer", "Bolt")))).hasSize(1);
        assertThat(newsAfter(ACME, incident(20, Map.of("apiLevel", 30)))).hasSize(1);
    }

    private static List<Event> newsAfter(Incident told, Incident... found) {
        String key = IncidentEvents.events(List.of(told), Set.of()).get(0).key();
        return IncidentEvents.events(List.of(found), Set.of(key)).stream()
                .filter(event -> event.isNews(Set.of(key)))
                .toList();
    }

    private static Incident incident(int hour, Map<String, Object> where) {
        Instant since = NOON.plus(Duration.ofHours(hour));
        return new Incident(
                since, null, true, where, where.isEmpty(), null, 50, 1, 50, where.toString(), "", "", List.of());
    }
}
