package dev.headroom.ingest.otlp;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import io.opentelemetry.proto.logs.v1.LogRecord;
import org.jspecify.annotations.Nullable;

/** One log record. */
final class OtlpRecord {
    private final OtlpAttributes attributes = new OtlpAttributes();
    private String eventName = "";
    private long nanos;
    private long observedNanos;
    private long hash;

    OtlpRecord(ByteString message) {
        for (var field = new OtlpFields(message); field.next(); ) {
            switch (field.number()) {
                case LogRecord.TIME_UNIX_NANO_FIELD_NUMBER -> nanos = field.bits();
                case LogRecord.OBSERVED_TIME_UNIX_NANO_FIELD_NUMBER -> observedNanos = field.bits();
                case LogRecord.EVENT_NAME_FIELD_NUMBER ->
                    eventName = field.bytes().toStringUtf8();
                case LogRecord.ATTRIBUTES_FIELD_NUMBER -> attributes.add(field.bytes());
                default -> {}
            }
            hash += field.number() == LogRecord.ATTRIBUTES_FIELD_NUMBER ? 0 : field.hash();
        }
    }

    OtlpAttributes attributes() {
        return attributes;
    }

    /** Older SDKs have no field for it, and use an attribute. */
    String eventName() {
        return eventName.isEmpty() ? requireNonNullElse(attributes.text("event.name"), "") : eventName;
    }

    /** The Android agent sets only the observed time on a crash. */
    @Nullable
    Long at() {
        long time = nanos != 0 ? nanos : observedNanos;
        return time == 0 ? null : Long.divideUnsigned(time, 1_000_000);
    }

    /** Covers all of the record, what Headroom doesn't read too, but not the order of its fields and attributes. */
    String fingerprint() {
        return Long.toHexString(hash + attributes.hash());
    }
}
