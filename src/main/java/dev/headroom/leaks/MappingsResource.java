package dev.headroom.leaks;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.query.Parameters;
import dev.headroom.releases.Build;
import dev.headroom.text.UnreadableTextException;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.input.BoundedInputStream;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/apps/{app}/mappings")
@Tag(name = "Leaks")
class MappingsResource {
    private static final long MAX_BYTES = 1L << 30;

    record MappingList(List<MappingStore.Stored> mappings) {}

    /** Each upload keeps an index of its class names in the heap. */
    private final Semaphore uploads = new Semaphore(2, true);

    private final MappingStore store;
    private final Regrouper regrouper;

    MappingsResource(MappingStore store, Regrouper regrouper) {
        this.store = store;
        this.regrouper = regrouper;
    }

    @Operation(
            summary = "Store or replace a version's R8 mapping, and regroup its reports",
            requestBody =
                    @RequestBody(
                            description = "mapping.txt, plain or gzip, up to 1 GiB",
                            required = true,
                            content =
                                    @Content(
                                            mediaType = "application/octet-stream",
                                            schema = @Schema(type = "string", format = "binary"))))
    @RequestMapping(
            path = "/{version}",
            method = {RequestMethod.PUT, RequestMethod.POST})
    MappingStore.Stored putMapping(App app, @PathVariable String version, HttpServletRequest request)
            throws IOException, InterruptedException {
        new Parameters(request).end();
        Build build = build(app, version);
        InputStream file = body(request);
        if (!uploads.tryAcquire(1, TimeUnit.MINUTES)) {
            throw Refusal.unavailable("Other mappings are being uploaded. Send the same request again later.");
        }
        MappingStore.Stored stored;
        try {
            stored = store.put(build, file);
        } catch (UnreadableTextException e) {
            throw Refusal.badRequest(e.getMessage() + ".");
        } finally {
            uploads.release();
        }
        regrouper.catchUp();
        return stored;
    }

    @Operation(summary = "List the mappings, newest first")
    @GetMapping
    MappingList listMappings(App app, HttpServletRequest request) {
        new Parameters(request).end();
        return new MappingList(store.list(app));
    }

    @Operation(summary = "Delete a version's mapping, and regroup its reports by their obfuscated names")
    @DeleteMapping("/{version}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteMapping(App app, @PathVariable String version) {
        if (!store.delete(build(app, version))) {
            throw Refusal.notFound("Version " + version + " has no mapping.");
        }
        regrouper.catchUp();
    }

    private static Build build(App app, String version) {
        String name = Text.name(version);
        if (name.isEmpty() || name.length() > Text.MAX_NAME) {
            throw Refusal.badRequest(
                    "The version must be 1 to " + Text.MAX_NAME + " characters, as batches give it in app.version.");
        }
        return new Build(app.number(), name);
    }

    private static InputStream body(HttpServletRequest request) throws IOException {
        if (requireNonNullElse(request.getContentType(), "").startsWith("multipart/")) {
            throw new Refusal(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE,
                    "Send the file itself as the body, as curl --data-binary @mapping.txt does, not a form.");
        }
        if (request.getContentLengthLong() > MAX_BYTES) {
            throw overLimit();
        }
        return BoundedInputStream.builder()
                .setInputStream(request.getInputStream())
                .setMaxCount(MAX_BYTES + 1)
                .setOnMaxCount((max, count) -> {
                    throw overLimit();
                })
                .get();
    }

    private static Refusal overLimit() {
        return Refusal.tooLarge("The mapping is over 1 GiB as sent. Compress it with gzip.");
    }
}
