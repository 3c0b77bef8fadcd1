package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.findings.AilingFleet;
import dev.headroom.findings.FindingKind;
import dev.headroom.testing.Fleet;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A finding's link shows each number of its evidence: as it is in REST, and as the pages write such a number. */
class FindingLinksTest extends InBrowser {
    private static final String AS_WRITTEN = """
            const [name, value] = arguments;
            return import('/assets/core/format.js').then((format) =>
              (/bytes/i.test(name) ? ['bytes', 'mebibytes']
                : /share|rate|ratio/i.test(name) ? ['percent', 'rate', 'ratio']
                : /micros/i.test(name) ? ['micros']
                : /millis/i.test(name) ? ['millis']
                : ['count', 'decimal']).map((style) => format[style](value)));""";

    @Test
    void everyRulesLinkShowsItsVeryNumbers() {
        Fleet fleet = AilingFleet.shared();
        JsonNode findings = fleet.get("findings").get("findings");
        assertThat(findings.findValuesAsString("kind"))
                .as("Each rule needs a cause in AilingFleet")
                .containsAll(
                        Stream.of(FindingKind.values()).map(String::valueOf).toList());

        open(fleet.app, "overview");
        var pages = (List<?>)
                browser.run("return [...document.querySelectorAll('.evidence a:first-of-type')].map(a => a.href)");
        List<JsonNode> parts = new ArrayList<>();
        findings.forEach(finding -> parts.addAll(
                finding.get("classes").isEmpty()
                        ? List.of(finding)
                        : finding.get("classes").values()));
        assertThat(pages).hasSameSizeAs(parts);

        var softly = new SoftAssertions();
        for (int i = 0; i < parts.size(); i++) {
            String link = parts.get(i).get("link").asString();
            List<Double> numbers = numbers(fleet.app.api().get(link).ok()).toList();
            String page = (String) pages.get(i);
            if (!page.equals(browser.address())) {
                browser.open(page);
            }
            String text = browser.text();
            softly.assertThat(browser.texts(".failed")).as(page).isEmpty();
            softly.assertThat(parts.get(i).get("evidence")).isNotEmpty();
            parts.get(i).get("evidence").forEachEntry((name, value) -> {
                softly.assertThat(numbers).as("%s in %s", name, link).contains(value.asDouble());
                softly.assertThat((List<?>) browser.run(AS_WRITTEN, name, value.asDouble()))
                        .as("%s on %s", name, page)
                        .anyMatch(written -> standsIn(text, (String) written));
            });
        }
        softly.assertAll();
    }

    private static Stream<Double> numbers(JsonNode node) {
        return node.isNumber() ? Stream.of(node.asDouble()) : node.valueStream().flatMap(FindingLinksTest::numbers);
    }

    /** As a whole number, and not as part of a longer one. */
    private static boolean standsIn(String text, String number) {
        return Pattern.compile("(?<![\\w.,:])" + Pattern.quote(number) + "(?![\\w%]|[.,:]\\d)")
                .matcher(text)
                .find();
    }
}
