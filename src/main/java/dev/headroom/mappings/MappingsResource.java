package dev.headroom.mappings;

import static java.util.Objects.requireNonNullElse;

import dev.headroom.apps.App;
import dev.headroom.grouping.Grouper;
import dev.headroom.http.Refusal;
import dev.headroom.http.Text;
import dev.headroom.query.Parameters;
import dev.headroom.releases.Build;
import dev.headroom.text.UnreadableTextException;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

    private static final String BUILD =
            "As batches give it in app.build. Default: every build without a mapping of its own";
    private static final Duration REGROUPING_AWAITED = Duration.ofSeconds(5);

    record MappingList(List<MappingStore.StoredMapping> mappings) {}

    /** Each upload keeps an index of its class names in the heap. */
    private final Semaphore uploads = new Semaphore(3, true);

    /** An app's uploads take turns, so that its slow ones can't use up the room of the others. */
    private final Map<Integer, Semaphore> uploadsByApp = new ConcurrentHashMap<>();

    private final MappingStore store;
    private final Grouper grouper;

    MappingsResource(MappingStore store, Grouper grouper) {
        this.store = store;
        this.grouper = grouper;
    }

    @Operation(
            summary = "Store the R8 mapping of a version or of one of its builds, and regroup its reports",
            parameters = {
                @Parameter(name = "build", in = ParameterIn.QUERY, description = BUILD),
                @Parameter(name = "replace", in = ParameterIn.QUERY, description = "true to correct a wrong upload")
            },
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
    MappingStore.StoredMapping putMapping(App app, @PathVariable String version, HttpServletRequest request)
            throws IOException, InterruptedException {
        var parameters = new Parameters(request);
        Build build = build(app, version, parameters);
        boolean replace = Boolean.TRUE.equals(parameters.flag("replace"));
        parameters.end();
        InputStream file = body(request);
        // Reports that have just arrived count as named by the mapping in use.
        grouper.awaitFresh(app.number());
        Semaphore ofApp = uploadsByApp.computeIfAbsent(app.number(), added -> new Semaphore(1, true));
        MappingStore.StoredMapping stored;
        acquire(ofApp);
        try {
            stored = put(build, file, replace);
        } finally {
            ofApp.release();
        }
        grouper.awaitApp(app.number(), REGROUPING_AWAITED);
        return stored;
    }

    private MappingStore.StoredMapping put(Build build, InputStream file, boolean replace)
            throws IOException, InterruptedException {
        acquire(uploads);
        try {
            return store.put(build, file, replace);
        } catch (UnreadableTextException e) {
            throw Refusal.badRequest(e.getMessage() + ".");
        } finally {
            uploads.release();
        }
    }

    private static void acquire(Semaphore room) throws InterruptedException {
        if (!room.tryAcquire(1, TimeUnit.MINUTES)) {
            throw Refusal.unavailable("Other mappings are being uploaded. Send the same request again later.");
        }
    }

    @Operation(summary = "List the mappings, newest first")
    @GetMapping
    MappingList listMappings(App app, HttpServletRequest request) {
        new Parameters(request).end();
        return new MappingList(store.list(app));
    }

    @Operation(
            summary = "Delete a mapping, and regroup its reports",
            parameters = @Parameter(name = "build", in = ParameterIn.QUERY, description = BUILD))
    @DeleteMapping("/{version}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteMapping(App app, @PathVariable String version, HttpServletRequest request) {
        var parameters = new Parameters(request);
        Build build = build(app, version, parameters);
        parameters.end();
        if (!store.delete(build)) {
            throw Refusal.notFound(MappingStore.describe(build) + " has no mapping.");
        }
        grouper.awaitApp(app.number(), REGROUPING_AWAITED);
    }

    private static Build build(App app, String version, Parameters parameters) {
        String build = parameters.text("build");
        return new Build(app.number(), name("version", version), build == null ? null : name("build", build));
    }

    private static String name(String field, String given) {
        String name = Text.name(given);
        if (name.isEmpty() || name.length() > Text.MAX_NAME) {
            throw Refusal.badRequest("The %s must be 1 to %d characters, as batches give it in app.%s."
                    .formatted(field, Text.MAX_NAME, field));
        }
        return name;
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
