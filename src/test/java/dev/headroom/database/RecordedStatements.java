package dev.headroom.database;

import dev.headroom.recaps.Recapper;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.QueryInfo;
import net.ttddyy.dsproxy.proxy.ParameterSetOperation;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Named in {@code spring.main.sources}, it notes each statement that a server runs, with its parameters. */
public final class RecordedStatements implements BeanPostProcessor {
    record Statement(String sql, List<Object> parameters) {
        JsonNode explain(Connection connection, String options) throws SQLException {
            try (PreparedStatement explain =
                    connection.prepareStatement("explain (" + options + ", format json) " + sql)) {
                for (int i = 0; i < parameters.size(); i++) {
                    explain.setObject(i + 1, parameters.get(i));
                }
                try (ResultSet row = explain.executeQuery()) {
                    row.next();
                    return JsonMapper.shared().readTree(row.getString(1));
                }
            }
        }
    }

    private final Queue<Statement> statements = new ConcurrentLinkedQueue<>();

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof DataSource source
                ? ProxyDataSourceBuilder.create(source)
                        .afterQuery((execution, queries) -> queries.forEach(this::add))
                        .build()
                : bean;
    }

    /** The statements that ran during an action. */
    List<Statement> during(Runnable action) {
        statements.clear();
        action.run();
        return List.copyOf(statements);
    }

    /** One query may hold several statements. */
    private void add(QueryInfo query) {
        // It runs whenever it likes, and is meant to read the rows of whole hours.
        if (StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals(Recapper.class.getName())))) {
            return;
        }
        List<Object> values = query.getParametersList().stream()
                .limit(1)
                .flatMap(List::stream)
                .map(set -> ParameterSetOperation.isSetNullParameterOperation(set) ? null : set.getArgs()[1])
                .toList();
        int from = 0;
        for (String sql : query.getQuery().split(";", -1)) {
            int to = values.isEmpty() ? 0 : from + StringUtils.countOccurrencesOf(sql, "?");
            statements.add(new Statement(sql.strip(), values.subList(from, to)));
            from = to;
        }
    }
}
