package dev.headroom.steering;

import dev.headroom.apps.App;
import dev.headroom.database.AppTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The table {@code sdk_settings}. */
@Component
class SdkSettingsStore implements AppTable.Owner {
    private final JdbcClient jdbc;

    SdkSettingsStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    SdkSettings of(App app) {
        return jdbc.sql("select * from sdk_settings where app_number = ?")
                .param(app.number())
                .query((row, i) -> fromRow(row))
                .optional()
                .orElse(SdkSettings.DEFAULT);
    }

    /** By the app's number. An app that has the defaults may be missing. */
    Map<Integer, SdkSettings> all() {
        Map<Integer, SdkSettings> byApp = new HashMap<>();
        jdbc.sql("select * from sdk_settings")
                .query((RowCallbackHandler) row -> byApp.put(row.getInt("app_number"), fromRow(row)));
        return byApp;
    }

    void save(App app, SdkSettings settings) {
        jdbc.sql("""
                        insert into sdk_settings (app_number, enabled, sample_rate, heap_graphs) values (?, ?, ?, ?)
                        on conflict (app_number) do update
                        set enabled = excluded.enabled, sample_rate = excluded.sample_rate, heap_graphs = excluded.heap_graphs""")
                .param(app.number())
                .param(settings.enabled())
                .param(settings.sampleRate())
                .param(settings.heapGraphs())
                .update();
    }

    @Override
    public List<AppTable> appTables() {
        return List.of(new AppTable("sdk_settings", 1));
    }

    private static SdkSettings fromRow(ResultSet row) throws SQLException {
        return new SdkSettings(
                row.getBoolean("enabled"), row.getObject("sample_rate", Double.class), row.getBoolean("heap_graphs"));
    }
}
