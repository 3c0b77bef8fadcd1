package dev.headroom.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessResourceFailureException;

class RefusalTest {
    @Test
    void aFullHeapIsNotBlamedOnTheDatabase() {
        var asTheDriverReportsIt = new SQLException("Ran out of memory", "53200", new OutOfMemoryError());

        assertThat(Refusal.of(new DataAccessResourceFailureException("query", asTheDriverReportsIt))
                        .detail())
                .startsWith("Headroom ran out of memory");
    }
}
