package dev.headroom.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Headroom's HTTP API. A call returns once the server has taken or finally refused the body, and else throws. */
final class Server {
    private static final int CONNECT_TIMEOUT_MILLIS = 15_000;
    private static final int READ_TIMEOUT_MILLIS = 60_000;
    private static final int MAX_ANSWER_BYTES = 1_024;

    /** Any other status may pass. So may these from a proxy, which Headroom's {@code Refused-By} header rules out. */
    private static final List<Integer> FINAL_REFUSALS = Arrays.asList(400, 401, 403, 413, 415);

    /** An answer after which the same request is worth another try. */
    static final class NotNow extends IOException {
        private static final long serialVersionUID = 1;

        final long retryAfterMillis;

        NotNow(int status, String answer, long retryAfterMillis) {
            super("the server answered " + status + " " + answer);

            this.retryAfterMillis = retryAfterMillis;
        }
    }

    interface Body {
        /** Called once there is a connection. */
        void writeTo(OutputStream out) throws IOException;
    }

    private final HeadroomOptions options;
    private volatile boolean cancelled;

    Server(HeadroomOptions options) {
        this.options = options;
    }

    /** Asks a long body that is under way to break off. */
    void cancel() {
        cancelled = true;
    }

    boolean isCancelled() {
        return cancelled;
    }

    void requireRunning() throws IOException {
        if (cancelled) {
            throw new IOException("The SDK was stopped");
        }
    }

    /** Returns the start of the answer, or nothing after a refusal. */
    String postBatch(String json) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(json.getBytes(UTF_8));
        }
        HttpURLConnection request = request("/api/v1/batches", "application/json");
        request.setRequestProperty("Content-Encoding", "gzip");
        request.setFixedLengthStreamingMode(packed.size());
        return exchange(request, packed::writeTo, "\"stored\"");
    }

    void postGzippedDump(String query, Body dump) throws IOException {
        HttpURLConnection request = request("/api/v1/heap-dumps?" + query, "application/gzip");
        request.setChunkedStreamingMode(1 << 16);
        exchange(request, dump, "\"id\"");
    }

    /** Returns the instructions that the answer to a batch would have, or nothing after a refusal. */
    String getInstructions() throws IOException {
        return exchange(request("/api/v1/sdk-instructions", null), null, "\"sdk\"");
    }

    /** A request without a content type is a GET. */
    private HttpURLConnection request(String path, @Nullable String contentType) throws IOException {
        HttpURLConnection request = (HttpURLConnection) new URL(options.url + path).openConnection();
        request.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        request.setReadTimeout(READ_TIMEOUT_MILLIS);
        request.setInstanceFollowRedirects(false);
        if (contentType != null) {
            request.setDoOutput(true);
            request.setRequestProperty("Content-Type", contentType);
        }
        request.setRequestProperty("Authorization", "Bearer " + options.ingestKey);
        request.setRequestProperty("Accept", "application/json, application/problem+json");
        request.setRequestProperty("User-Agent", "headroom-sdk");
        return request;
    }

    /** A Wi-Fi login page answers 200 too, so a success must also hold a field of Headroom's, the receipt. */
    private static String exchange(HttpURLConnection request, @Nullable Body body, String receipt) throws IOException {
        boolean reusable = false;
        try {
            if (body != null) {
                // Not closed on failure: that would end a chunked body as if it were whole.
                OutputStream out = request.getOutputStream();
                body.writeTo(out);
                out.close();
            }
            int status = request.getResponseCode();
            String answer = read(status < 400 ? request.getInputStream() : request.getErrorStream());
            reusable = true;
            if (FINAL_REFUSALS.contains(status) && "Headroom".equals(request.getHeaderField("Refused-By"))) {
                Log.warn("The server refused a request, which is dropped: " + status + " " + answer);
                return "";
            } else if (status / 100 != 2 || !answer.contains(receipt)) {
                throw new NotNow(status, answer, retryAfterMillis(request));
            } else if (answer.contains("\"reason\"")) {
                Log.warn("The server rejected some events: " + answer);
            }
            return answer;
        } finally {
            if (!reusable) {
                request.disconnect();
            }
        }
    }

    private static String read(@Nullable InputStream answer) throws IOException {
        if (answer == null) {
            return "";
        }
        try (InputStream in = answer) {
            return Streams.readText(in, new byte[MAX_ANSWER_BYTES]);
        }
    }

    /** Seconds, or a date by the server's own clock. */
    private static long retryAfterMillis(HttpURLConnection answer) {
        int seconds = answer.getHeaderFieldInt("Retry-After", -1);
        if (seconds >= 0) {
            return seconds * 1_000L;
        }
        return answer.getHeaderFieldDate("Retry-After", 0)
                - answer.getHeaderFieldDate("Date", System.currentTimeMillis());
    }
}
