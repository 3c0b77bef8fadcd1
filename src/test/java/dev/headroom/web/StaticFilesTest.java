package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestServer;
import org.junit.jupiter.api.Test;

class StaticFilesTest {
    @Test
    void anAssetIsCompressedAndSentAgainOnlyIfItDiffers() {
        var first = fetch("/assets/charts/chart.js", "Accept-Encoding", "gzip").headers();
        String etag = first.firstValue("ETag").orElseThrow();

        assertThat(first.firstValue("Content-Encoding")).hasValue("gzip");
        assertThat(first.firstValue("Cache-Control")).hasValue("no-cache");
        assertThat(fetch("/assets/charts/chart.js", "If-None-Match", etag).status())
                .isEqualTo(304);
        assertThat(fetch("/assets/main.js", "If-None-Match", etag).status()).isEqualTo(200);
    }

    @Test
    void thePageIsNeverKeptButItsChartLibraryIs() {
        var page = fetch("/", "Accept", "text/html");
        String library = page.body().replaceAll("(?s).*\"(/webjars/[^\"]+)\".*", "$1");

        assertThat(page.headers().firstValue("Cache-Control").orElseThrow()).contains("no-store");
        assertThat(fetch(library, "Accept", "text/css").headers().firstValue("Cache-Control"))
                .hasValue("max-age=31536000, immutable");
    }

    private static Api.Response fetch(String path, String header, String value) {
        return TestServer.shared().api().send("GET", path, null, null, header, value);
    }
}
