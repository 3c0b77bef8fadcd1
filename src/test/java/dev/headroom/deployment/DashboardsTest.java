package dev.headroom.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.headroom.testing.Programs;
import java.awt.Rectangle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DashboardsTest {
    /** Grafana publishes its schema as TypeScript types. In JSON, the members of their enums are plain values. */
    private static final String TYPES = """
            import type * as dashboard from 'raw/dashboard/x/types.gen';
            import type * as stat from 'raw/composable/stat/panelcfg/x/types.gen';
            import type * as table from 'raw/composable/table/panelcfg/x/types.gen';
            import type * as timeseries from 'raw/composable/timeseries/panelcfg/x/types.gen';
            type Json<T> = T extends string ? `${T}` : T extends object ? {[K in keyof T]: Json<T[K]>} : T;
            // @ts-expect-error: an unknown field must fail
            ({schemaVersion: 42, panels: [{type: 'stat', titel: ''}]}) satisfies Json<dashboard.Dashboard>;
            // @ts-expect-error: so must an unknown value
            ({showPoints: 'nevr'}) satisfies Json<timeseries.FieldConfig>;
            """;

    @Test
    void matchGrafanasPublishedSchema(@TempDir Path folder) throws IOException {
        String modules = System.getProperty("headroom.test.node-modules");
        assumeTrue(
                modules != null || Boolean.getBoolean("headroom.test.require-programs"),
                "headroom.test.node-modules is not set");
        assertThat(modules).as("headroom.test.node-modules").isNotNull();
        var source = new StringBuilder(TYPES);
        BiConsumer<JsonNode, String> check =
                (json, type) -> source.append("(%s) satisfies Json<%s>;\n".formatted(json, type));
        for (JsonNode dashboard : Dashboards.all()) {
            check.accept(dashboard, "dashboard.Dashboard");
            for (JsonNode panel : dashboard.get("panels")) {
                String type = panel.get("type").asString();
                if (!type.equals("row")) {
                    check.accept(panel.get("options"), type + ".Options");
                }
                JsonNode custom = panel.at("/fieldConfig/defaults/custom");
                if (!custom.isMissingNode()) {
                    check.accept(custom, type + ".FieldConfig");
                }
            }
        }
        Files.writeString(folder.resolve("dashboards.ts"), source);
        Files.writeString(folder.resolve("tsconfig.json"), """
                {"compilerOptions": {"strict": true, "noEmit": true, "skipLibCheck": true, "types": [], "lib": ["es2020"],
                  "paths": {"@grafana/schema": ["%1$s/index.d.ts"], "raw/*": ["%1$s/raw/*"]}}}
                """.formatted(
                        Path.of(modules, "@grafana/schema/dist/types").toAbsolutePath()));
        assertThat(Programs.run(
                        "", Programs.find("node"), modules + "/typescript/bin/tsc", "--project", folder.toString()))
                .isEmpty();
    }

    @Test
    void panelsFitTheGridAndEveryVariableIsDeclaredAndUsed() throws IOException {
        assertThat(Dashboards.all()).hasSize(4).allSatisfy(dashboard -> {
            List<Rectangle> taken = new ArrayList<>();
            for (JsonNode at : dashboard.findValues("gridPos")) {
                var area = new Rectangle(
                        at.get("x").asInt(),
                        at.get("y").asInt(),
                        at.get("w").asInt(),
                        at.get("h").asInt());
                assertThat(area.x + area.width).isLessThanOrEqualTo(24);
                assertThat(taken).noneMatch(area::intersects);
                taken.add(area);
            }
            assertThat(dashboard.get("panels").valueStream().map(panel -> panel.get("id")))
                    .doesNotHaveDuplicates();
            assertThat(Pattern.compile("\\$\\{?([a-z]\\w*)")
                            .matcher(dashboard.get("panels").toString())
                            .results()
                            .map(use -> use.group(1)))
                    .hasSameElementsAs(dashboard.at("/templating/list").findValuesAsString("name"));
        });
    }
}
