package dev.headroom.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.metrics.Scrape.Metric;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * One app's gauges, ready to send. They are made app by app, but the text format wants all of a metric's lines
 * together, so every app's must be at hand. Lines of one metric are nearly alike, and deflate to about a tenth.
 */
final class PackedGauges {
    private final Map<String, Metric> metrics = new HashMap<>();
    private final Map<String, byte[]> deflatedLines = new HashMap<>();

    PackedGauges(Scrape scrape) {
        scrape.lines().forEach((metric, lines) -> {
            metrics.put(metric.name(), metric);
            deflatedLines.put(metric.name(), deflate(lines));
        });
    }

    static void write(List<PackedGauges> parts, OutputStream out) throws IOException {
        Map<String, Metric> all = new TreeMap<>();
        parts.forEach(part -> all.putAll(part.metrics));
        for (Metric metric : all.values()) {
            out.write(metric.header().getBytes(UTF_8));
            for (PackedGauges part : parts) {
                byte[] deflated = part.deflatedLines.get(metric.name());
                if (deflated != null) {
                    try (InputStream lines = new InflaterInputStream(new ByteArrayInputStream(deflated))) {
                        lines.transferTo(out);
                    }
                }
            }
        }
    }

    private static byte[] deflate(String text) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DeflaterOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
