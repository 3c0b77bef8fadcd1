package dev.headroom.leaks;

import dev.headroom.apps.Apps;
import dev.headroom.art.AppCode;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** What is known today about which code is an app's own: its id, the screens that it has leaked, and the setting. */
@Component
public class AppCodes {
    private final JdbcClient jdbc;
    private final Apps apps;
    private final LeakSettings settings;

    AppCodes(JdbcClient jdbc, Apps apps, LeakSettings settings) {
        this.jdbc = jdbc;
        this.apps = apps;
        this.settings = settings;
    }

    public AppCode of(int app) {
        List<String> leaking = jdbc.sql("select distinct leaking_class from leak_groups where app_number = ?")
                .param(app)
                .query((row, i) -> row.getString(1))
                .list();
        return apps.idOf(app)
                .map(AppCode::ofApp)
                .orElse(AppCode.UNKNOWN)
                .withPackages(settings.ownPackages())
                .withScreens(leaking);
    }

    /** The setting as one text, which each group stores beside its advice. */
    String setting() {
        return String.join(",", settings.ownPackages());
    }
}
