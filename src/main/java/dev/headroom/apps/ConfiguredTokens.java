package dev.headroom.apps;

import dev.headroom.database.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The admin token and the read token that are settings. They need no database, and only a restart revokes them. */
@Component
public class ConfiguredTokens {
    private static final String ADMIN_TOKEN = "admin-token";
    private static final String READ_TOKEN = "read-token";
    private static final int SHORTEST_TOKEN = 16;
    private static final int FEWEST_DIFFERENT_CHARACTERS = 6;

    private final Map<String, Caller> byHash = new HashMap<>();
    private final @Nullable Path adminTokenFile;

    ConfiguredTokens(Environment settings, DataFolder folder) throws IOException {
        String adminToken = settings.getProperty("headroom." + ADMIN_TOKEN, "").strip();
        adminTokenFile = adminToken.isEmpty() ? folder.resolve(ADMIN_TOKEN) : null;
        if (adminToken.isEmpty()) {
            adminToken = folder.secret(ADMIN_TOKEN, () -> Secrets.create("hra_"));
        }
        add("The admin token (HEADROOM_ADMIN_TOKEN)", adminToken, ADMIN_TOKEN, Role.ADMIN);
        String readToken = settings.getProperty("headroom." + READ_TOKEN, "").strip();
        if (!readToken.isEmpty()) {
            add("The read token (HEADROOM_READ_TOKEN)", readToken, READ_TOKEN, Role.VIEWER);
        }
    }

    /** Where the admin token is kept, if Headroom made it. */
    public Optional<Path> adminTokenFile() {
        return Optional.ofNullable(adminTokenFile);
    }

    @Nullable
    Caller find(String hash) {
        return byHash.get(hash);
    }

    /** Anybody who can reach the port may guess, as fast as it answers, so a weak token stops the start. */
    private void add(String setting, String token, String id, Role role) {
        if (token.length() < SHORTEST_TOKEN || token.chars().distinct().count() < FEWEST_DIFFERENT_CHARACTERS) {
            throw new IllegalArgumentException(
                    "%s is too easy to guess. It needs %d characters, of which %d differ. Make one with: openssl rand -hex 24"
                            .formatted(setting, SHORTEST_TOKEN, FEWEST_DIFFERENT_CHARACTERS));
        }
        if (byHash.put(Secrets.hash(token), new Caller(id, null, List.of(new Grant(role, null)), null)) != null) {
            throw new IllegalArgumentException("headroom.read-token must differ from the admin token");
        }
    }
}
