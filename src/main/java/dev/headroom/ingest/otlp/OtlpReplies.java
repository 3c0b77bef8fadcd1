package dev.headroom.ingest.otlp;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.headroom.http.Refusal;
import dev.headroom.http.Reply;
import io.opentelemetry.proto.collector.logs.v1.ExportLogsServiceResponse;
import java.util.Map;
import org.springframework.http.MediaType;
import tools.jackson.databind.json.JsonMapper;

/** OTLP's answers, each in the encoding of its request. */
final class OtlpReplies {
    static final String PROTOBUF = "application/x-protobuf";
    static final String JSON = MediaType.APPLICATION_JSON_VALUE;

    /** In {@code google.rpc.Status}. OTLP uses no other field of it. */
    private static final int STATUS_MESSAGE = 2;

    private OtlpReplies() {}

    static Reply success(OtlpRejections rejections, String mediaType) {
        int rejected = rejections.count();
        if (mediaType.equals(JSON)) {
            return Reply.json(
                    rejections.message().isEmpty()
                            ? Map.of()
                            : Map.of(
                                    "partialSuccess",
                                    Map.of(
                                            "rejectedLogRecords",
                                            String.valueOf(rejected),
                                            "errorMessage",
                                            rejections.message())));
        }
        var response = ExportLogsServiceResponse.newBuilder();
        if (!rejections.message().isEmpty()) {
            response.getPartialSuccessBuilder().setRejectedLogRecords(rejected).setErrorMessage(rejections.message());
        }
        return new Reply(200, PROTOBUF, response.build().toByteArray());
    }

    static Reply failure(Refusal refusal, String mediaType) {
        int status = refusal.status().value();
        if (mediaType.equals(JSON)) {
            return new Reply(status, JSON, JsonMapper.shared().writeValueAsBytes(Map.of("message", refusal.detail())));
        }
        var message = UnknownFieldSet.Field.newBuilder().addLengthDelimited(ByteString.copyFromUtf8(refusal.detail()));
        return new Reply(
                status,
                PROTOBUF,
                UnknownFieldSet.newBuilder()
                        .addField(STATUS_MESSAGE, message.build())
                        .build()
                        .toByteArray());
    }
}
