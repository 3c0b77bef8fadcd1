package dev.headroom.faults;

import static org.springframework.web.servlet.function.RouterFunctions.route;

import java.util.Collections;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerResponse;

/** Named in {@code spring.main.sources}, it adds reports that cost what a test asks, however fast the machine is. */
public final class CostlyReports {
    /** More than a socket's buffers hold. */
    static final int LARGE_ANSWER_MIB = 16;

    @Bean
    RouterFunction<ServerResponse> costly(JdbcClient jdbc) {
        return route().GET("/api/v1/apps/{app}/sql", request -> {
                    List<String> rows = jdbc.sql(request.param("text").orElseThrow())
                            .query(String.class)
                            .list();
                    return ServerResponse.ok().body(rows);
                })
                .GET("/api/v1/apps/{app}/large", request -> {
                    String mebibyte = "";
                    for (long read = 0; read <= Runtime.getRuntime().maxMemory() / 64; read += mebibyte.length()) {
                        mebibyte = jdbc.sql("select repeat('x', 1 << 20)")
                                .query(String.class)
                                .single();
                    }
                    return ServerResponse.ok().body(Collections.nCopies(LARGE_ANSWER_MIB, mebibyte));
                })
                .build();
    }
}
