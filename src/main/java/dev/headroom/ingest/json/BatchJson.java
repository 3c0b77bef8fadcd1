package dev.headroom.ingest.json;

import static java.util.Objects.requireNonNull;

import dev.headroom.database.Retention;
import dev.headroom.http.Refusal;
import dev.headroom.ingest.Admission;
import dev.headroom.ingest.BadEvent;
import dev.headroom.ingest.Rejection;
import dev.headroom.telemetry.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.jr.ob.JSON;

/**
 * Reads the JSON of {@code POST /api/v1/batches} in one pass. A bad event is rejected alone; a bad envelope is a 400.
 */
public final class BatchJson {
    /** Jackson remembers thousands of names between requests, unknown ones too. */
    public static final int MAX_FIELD_NAME = 256;

    private static final JsonFactory JSON = JsonFactory.builder()
            // A switch on an interned name compares no characters.
            .enable(JsonFactory.Feature.INTERN_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(64)
                    .maxNameLength(MAX_FIELD_NAME)
                    .build())
            .build();

    record Result(Batch batch, List<Rejection> rejected, List<String> ignored) {}

    /** An event that waits for the envelope, which may come after it. */
    private record Pending<E>(String list, int index, E event, BiConsumer<Admission, E> admit) {
        void addTo(Admission admission) {
            admit.accept(admission, event);
        }
    }

    private final JsonFields in;
    private final SessionJson session = new SessionJson(this::reject);
    private final List<Pending<?>> pending = new ArrayList<>();
    private final List<Rejection> rejected = new ArrayList<>();
    private @Nullable String batchId;
    private @Nullable Long sentAt;

    private BatchJson(JsonParser json) {
        in = new JsonFields(json);
    }

    static Result read(byte[] body, int size, long now, Retention retention) {
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), body, 0, size)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw Refusal.badRequest("The body must be one batch, as a JSON object.");
            }
            var reader = new BatchJson(json);
            reader.readFields();
            if (json.nextToken() != null) {
                throw Refusal.badRequest("More follows the batch's JSON object. Send one batch a request.");
            }
            return reader.admit(now, retention);
        } catch (JacksonException e) {
            var place = e.getLocation();
            throw Refusal.badRequest("The body is not valid JSON"
                    + (place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr()) + ": "
                    + e.getOriginalMessage());
        } catch (BadEvent e) {
            throw Refusal.badRequest(requireNonNull(e.getMessage()));
        }
    }

    private void readFields() {
        while (in.nextField()) {
            switch (in.field()) {
                case "batchId" -> batchId = in.name();
                case "sentAt" -> sentAt = in.time();
                case "app" -> readObject(session::readApp);
                case "device" -> readObject(session::readDevice);
                case "session" -> readObject(session::readSession);
                case "heapSnapshots" ->
                    readReadings(SnapshotDraft.SHAPE, SnapshotDraft::new, SnapshotDraft::finish, Admission::add);
                case "gcEvents" -> readReadings(GcDraft.SHAPE, GcDraft::new, GcDraft::finish, Admission::add);
                case "ooms" -> readEvents(EventJson::oom, Admission::add);
                case "exits" -> readEvents(EventJson::exit, Admission::add);
                case "leakReports" -> readEvents(EventJson::leakReport, Admission::add);
                default -> in.skip();
            }
        }
    }

    private void readObject(Consumer<JsonFields> fieldReader) {
        String name = in.field();
        if (in.isObject(name)) {
            try {
                while (in.nextField()) {
                    fieldReader.accept(in);
                }
            } catch (BadEvent e) {
                throw BadEvent.invalid(name + "." + e.getMessage());
            }
        }
    }

    /** Readings come as rows, like other events, or as columns. */
    private <D, E> void readReadings(
            Shape<D> shape, Supplier<D> blank, Function<D, E> finish, BiConsumer<Admission, E> admit) {
        if (!in.startsObject()) {
            readEvents(row -> finish.apply(shape.readRow(blank.get(), row)), admit);
            return;
        }
        String list = in.field();
        var columns = new Columns<>(in, blank, this::checkRoom);
        try {
            columns.read(shape);
        } catch (BadEvent e) {
            throw BadEvent.invalid(list + "." + e.getMessage());
        }
        for (int index = 0; index < columns.size(); index++) {
            try {
                pending.add(new Pending<>(list, index, finish.apply(columns.draft(index)), admit));
            } catch (BadEvent e) {
                rejected.add(e.at(list + "[" + index + "]"));
            }
        }
    }

    private <E> void readEvents(Function<JsonFields, E> reader, BiConsumer<Admission, E> admit) {
        String list = in.field();
        if (!in.isArray()) {
            return;
        }
        int depth = in.depth();
        for (int index = 0; in.nextElement(); index++) {
            checkRoom(0);
            try {
                if (!in.isObject("An event")) {
                    throw BadEvent.invalid("An event must be an object.");
                }
                pending.add(new Pending<>(list, index, reader.apply(in), admit));
            } catch (BadEvent e) {
                rejected.add(e.at(list + "[" + index + "]"));
                in.leave(depth);
            }
        }
    }

    private void reject(Rejection rejection) {
        checkRoom(0);
        rejected.add(rejection);
    }

    private void checkRoom(int inColumns) {
        if (pending.size() + rejected.size() + inColumns == Admission.MAX_EVENTS) {
            throw Refusal.tooLarge("A batch holds at most " + Admission.MAX_EVENTS + " events. Split it.");
        }
    }

    private Result admit(long now, Retention retention) {
        String id = BadEvent.required(batchId, "batchId");
        var admission = new Admission(session.session(), sentAt, now, retention);
        for (Pending<?> event : pending) {
            try {
                event.addTo(admission);
            } catch (BadEvent e) {
                rejected.add(e.at(event.list() + "[" + event.index() + "]"));
            }
        }
        return new Result(admission.batch(id), rejected, in.ignored());
    }
}
