package dev.headroom.recaps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class CellsTest {
    /** Claims a hundredth of the heap for each entry. */
    private static final class Heavy implements RecapCell {
        int entries;

        @Override
        public long listedBytes() {
            return entries * (Runtime.getRuntime().maxMemory() / 100);
        }

        @Override
        public void writeTo(RecapOutput out) {}

        @Override
        public void addFrom(RecapInput in) {}
    }

    @Test
    void aFloodOfListedSessionsIsLeftToTheDatabaseBeforeItFillsTheHeap() {
        var cells = new Cells<String, Heavy>(Heavy::new);
        Map<String, Heavy> topics = cells.topicsOf("256M");

        assertThatThrownBy(() -> {
                    for (int i = 0; i < 100; i++) {
                        cells.cell(topics, "topic " + i % 3).entries++;
                    }
                })
                .isInstanceOf(Cells.TooMany.class);
        assertThat(topics.values().stream().mapToInt(cell -> cell.entries).sum())
                .isEqualTo(21);
    }
}
