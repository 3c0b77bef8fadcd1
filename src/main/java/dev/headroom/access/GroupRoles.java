package dev.headroom.access;

import dev.headroom.apps.Grant;
import dev.headroom.apps.Role;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Which of the provider's groups give which roles. A group that the settings don't name gives none. */
@Component
final class GroupRoles {
    /**
     * As in {@code sre=admin} or {@code shop-team=maintainer:com.example.shop}. A group's own name may hold an equals
     * sign.
     */
    private static final Pattern RULE = Pattern.compile("(?<group>.+)=(?<role>\\w+)(?::(?<app>[\\w.-]+))?");

    private final String claim;
    private final Map<String, List<Grant>> byGroup = new HashMap<>();

    GroupRoles(SignInSettings settings) {
        claim = settings.claim();
        for (String text : settings.roles()) {
            Matcher rule = RULE.matcher(text.strip());
            Role role = Role.named(rule.matches() ? rule.group("role") : null)
                    .orElseThrow(() -> new IllegalArgumentException("HEADROOM_SIGNIN_ROLES has '" + text
                            + "'. It takes GROUP=ROLE or GROUP=ROLE:APP, where ROLE is viewer, maintainer or admin"));
            byGroup.computeIfAbsent(rule.group("group"), group -> new ArrayList<>())
                    .add(new Grant(role, rule.group("app")));
        }
    }

    /** Those of a person's groups that give a role. The claim holds a list of them, or just one. */
    List<String> groupsIn(Map<String, Object> claims) {
        Object value = claims.containsKey(claim) ? claims.get(claim) : nestedClaim(claims);
        Stream<?> groups = value instanceof Collection<?> list ? list.stream() : Stream.ofNullable(value);
        return groups.map(String::valueOf)
                .filter(byGroup::containsKey)
                .distinct()
                .toList();
    }

    List<Grant> grantsOf(List<String> groups) {
        return groups.stream()
                .flatMap(group -> byGroup.getOrDefault(group, List.of()).stream())
                .toList();
    }

    /**
     * Some providers name a claim by a URL, with dots in it. Others nest them, as in Keycloak's
     * {@code realm_access.roles}.
     */
    private @Nullable Object nestedClaim(Map<String, Object> claims) {
        Object value = claims;
        for (String name : claim.split("\\.", -1)) {
            value = value instanceof Map<?, ?> object ? object.get(name) : null;
        }
        return value;
    }
}
