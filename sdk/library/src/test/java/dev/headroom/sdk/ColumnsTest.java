package dev.headroom.sdk;

import static dev.headroom.sdk.LoopbackServer.JSON;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ArrayNode;

class ColumnsTest {
    @Property(seed = "3", tries = 200)
    void columnsHoldWhatTheirLinesDid(@ForAll long seed, @ForAll String text) {
        var random = new Random(seed);
        var columns = new Columns();
        ArrayNode rows = JSON.createArrayNode();
        for (int i = random.nextInt(8); i >= 0; i--) {
            Line line = Line.of(Line.SNAPSHOT)
                    .number("at", i)
                    .name("screen", random.nextBoolean() ? text + "\\\"},\"at\":1" : null)
                    .flag("foreground", random.nextBoolean() ? random.nextBoolean() : null);
            if (random.nextBoolean()) {
                line.beginObject("gcActivity")
                        .number("elapsedMillis", 5)
                        .number("count", random.nextInt(3) - 1)
                        .endObject();
            }
            String written = line.number("threads", random.nextInt(3) - 1).end().toString();
            columns.add(written);
            rows.add(JSON.readTree(written.substring(1)));
        }

        assertThat(LoopbackServer.rows(JSON.readTree(json(columns)))).isEqualTo(rows);
    }

    @Test
    void aLineThatWasTornSpoilsNoOther() {
        var columns = new Columns();

        columns.add("s{\"at\":1,\"screen\":\"Fes{\"at\":2,\"usedBytes\":7}");
        columns.add("s{\"at\":3,\"usedBytes\":8}");

        assertThat(LoopbackServer.rows(JSON.readTree(json(columns))).get(1)).hasToString("{\"at\":3,\"usedBytes\":8}");
    }

    private static String json(Columns columns) {
        var json = new StringBuilder();
        columns.appendTo(json);
        return json.toString();
    }
}
