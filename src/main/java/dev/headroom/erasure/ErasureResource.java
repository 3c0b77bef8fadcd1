package dev.headroom.erasure;

import dev.headroom.apps.App;
import dev.headroom.apps.Caller;
import dev.headroom.apps.DeletedApps;
import dev.headroom.http.Text;
import dev.headroom.query.Parameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Deleting data")
class ErasureResource {
    record DeletedAppList(List<DeletedApps.DeletedApp> deletedApps) {}

    private final SessionErasure erasure;
    private final DeletedApps deletedApps;

    ErasureResource(SessionErasure erasure, DeletedApps deletedApps) {
        this.erasure = erasure;
        this.deletedApps = deletedApps;
    }

    @Operation(summary = "Delete an install's sessions, with their events and heap dumps. Anonymous rollups stay")
    @DeleteMapping("/apps/{app}/installs/{installId}")
    SessionErasure.Erased deleteInstall(App app, @PathVariable String installId, HttpServletRequest request) {
        new Parameters(request).end();
        // OTLP's door stores a longer id cut short.
        return erasure.ofInstall(app, Text.clippedName(installId));
    }

    @Operation(summary = "Delete one session in the same way, such as one of an uploaded log")
    @DeleteMapping("/apps/{app}/sessions/{id}")
    SessionErasure.Erased deleteSession(App app, @PathVariable String id, HttpServletRequest request) {
        new Parameters(request).end();
        return erasure.ofSession(app, Text.name(id));
    }

    @Operation(summary = "Delete an app and its keys at once, and all its data in the background")
    @DeleteMapping("/apps/{app}")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void deleteApp(App app, HttpServletRequest request) {
        // Whoever adds a filter means to delete less than everything.
        new Parameters(request).end();
        deletedApps.add(app);
    }

    @Operation(summary = "List the apps that were deleted within the last day. One that has sweptAt has no data left")
    @GetMapping("/deleted-apps")
    DeletedAppList listDeletedApps(@AuthenticationPrincipal Caller caller) {
        return new DeletedAppList(
                deletedApps.list().stream().filter(app -> caller.sees(app.id())).toList());
    }
}
