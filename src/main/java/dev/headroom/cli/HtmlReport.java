package dev.headroom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import tools.jackson.databind.json.JsonMapper;

/**
 * An analysis as one page that needs no server. It carries the service's own scripts, each as a data URL in an import
 * map, and the analysis as JSON. Those scripts make text nodes of all names, and the page may load nothing else.
 */
final class HtmlReport {
    private static final String ASSETS = "/static/assets/";
    private static final String SCRIPT = "report.js";
    private static final List<String> STYLES =
            List.of("theme", "layout", "controls", "tables", "content", "figures", "flame");

    // import { h } from '../core/dom.js';
    private static final Pattern IMPORT = Pattern.compile("(?<=from ')\\.[^']+\\.js(?=';)");

    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta name="color-scheme" content="light dark">
            <title>Heap dump</title>
            <style>%s</style>
            <main><noscript>This report needs JavaScript.</noscript></main>
            <script type="application/json" id="report">%s</script>
            <script type="importmap">%s</script>
            <script type="module">import '%s';</script>
            </html>
            """;

    private HtmlReport() {}

    static String of(String fileName, Outcome outcome) throws IOException {
        var styles = new StringBuilder();
        for (String style : STYLES) {
            styles.append(asset("styles/" + style + ".css"));
        }
        Map<String, String> modules = new TreeMap<>();
        addModule(SCRIPT, modules);
        return PAGE.formatted(
                styles,
                json(Map.of("file", fileName, "analysis", JsonMapper.shared().readTree(outcome.json()))),
                json(Map.of("imports", modules)),
                SCRIPT);
    }

    /** A data URL has no folder, so each relative import becomes the module's name in the map. */
    private static void addModule(String name, Map<String, String> modules) throws IOException {
        if (modules.putIfAbsent(name, "") != null) {
            return;
        }
        var source = new StringBuilder();
        Matcher relative = IMPORT.matcher(asset(name));
        while (relative.find()) {
            String imported = URI.create(name).resolve(relative.group()).toString();
            addModule(imported, modules);
            relative.appendReplacement(source, imported);
        }
        byte[] bytes = relative.appendTail(source).toString().getBytes(UTF_8);
        modules.put(name, "data:text/javascript;base64," + Base64.getEncoder().encodeToString(bytes));
    }

    /** Without an angle bracket, no name can end the script element. */
    private static String json(Object value) {
        return JsonMapper.shared().writeValueAsString(value).replace("<", "\\u003c");
    }

    private static String asset(String name) throws IOException {
        return IOUtils.resourceToString(ASSETS + name, UTF_8);
    }
}
