package dev.headroom.access;

import dev.headroom.apps.Caller;
import dev.headroom.apps.Grant;
import dev.headroom.apps.Role;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Apps and access")
class MeResource {
    record Me(
            String id,
            @Nullable String name,

            @Schema(description = "The caller's role in all apps") @Nullable
            Role role,

            @Schema(description = "The apps in which the caller has a higher role than that")
            Map<String, Role> apps) {}

    @Operation(summary = "Who the caller is, and what they may do")
    @GetMapping("/api/v1/me")
    Me me(@AuthenticationPrincipal Caller caller) {
        Role inAll = null;
        Map<String, Role> byApp = new TreeMap<>();
        for (Grant grant : caller.grants()) {
            if (grant.app() == null) {
                inAll = ObjectUtils.max(inAll, grant.role());
            } else if (!caller.has(grant.role(), null)) {
                byApp.merge(grant.app(), grant.role(), ObjectUtils::max);
            }
        }
        return new Me(caller.id(), caller.label(), inAll, byApp);
    }
}
