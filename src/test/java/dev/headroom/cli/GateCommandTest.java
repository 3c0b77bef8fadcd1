package dev.headroom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.cli.TestAnalyses.Printed;
import dev.headroom.testing.Api;
import dev.headroom.testing.Fleet;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class GateCommandTest {
    private static final String HOSTILE = "@all <img src=x> `a` [b](c) | #1 www.example.com";
    private static final Fleet FLEET = new Fleet();

    @BeforeAll
    static void post() {
        FLEET.add(50, 1, batch -> batch.snapshotMib(100));
        FLEET.add(50, 25, batch -> batch.snapshotMib(100).version("2.0+7"));
        FLEET.add(1, 0, batch -> batch.version(HOSTILE));
        FLEET.get("oom-rate");
    }

    @Test
    void aFailureIsATableAndExitsWith3() {
        Printed run = gate("1.0", "2.0+7");

        assertThat(run.exitCode()).isEqualTo(3);
        assertThat(run.out())
                .startsWith(
                        "### Memory gate: fail\n\n`2.0+7` against `1.0`. The candidate's OOM rate is worse: 25.00 times")
                .contains(
                        "| OOMs | **fail** | 2.00% (1 of 50) | 50.00% (25 of 50) | 25.00 | ",
                        "| Memory kills | no data | – | – | – | – |",
                        "- Of the candidate's 50 sessions, 50 were compared");
    }

    @Test
    void aPassExitsWith0_andNoDecisionWith6() {
        assertThat(gate("2.0+7", "1.0").exitCode()).isZero();
        assertThat(gate("2.0+7", "1.0", "--param", "environment=staging").exitCode())
                .isEqualTo(6);
    }

    @Test
    void whatADeviceNamedStaysInCodeSpans() {
        Printed run = gate(HOSTILE, "3.0");

        assertThat(run.exitCode()).isEqualTo(6);
        assertThat(run.out()).contains("against `` " + HOSTILE + " ``.", "`@all` `<img` `src=x>` `` `a` ``");
        String outsideCode = run.out().replaceAll("(`++).+?(?<!`)\\1(?!`)", "");
        assertThat(outsideCode).doesNotContain("@all", "<img", "[b]", "#1", "www.");
    }

    @Test
    void anErrorIsNoVerdict() {
        assertThat(gate("1.0", "1.0")).satisfies(run -> {
            assertThat(run.exitCode()).isEqualTo(1);
            assertThat(run.out()).isEmpty();
            assertThat(run.err()).contains("status 400", "Name two versions");
        });
        assertThat(run("wrong", FLEET.app.api().url(), "1.0", "2.0").exitCode()).isEqualTo(1);
        assertThat(run(null, FLEET.app.api().url(), "1.0", "2.0").err()).startsWith("Set HEADROOM_TOKEN");
        assertThat(run(Api.ADMIN_TOKEN, "no address", "1.0", "2.0").exitCode()).isEqualTo(2);
        assertThat(gate("1.0", "2.0", "--param", "tolerance").exitCode()).isEqualTo(2);
    }

    private static Printed gate(String baseline, String candidate, String... more) {
        return run(Api.ADMIN_TOKEN, FLEET.app.api().url() + "/", baseline, candidate, more);
    }

    private static Printed run(String token, String url, String baseline, String candidate, String... more) {
        List<String> arguments = new ArrayList<>(
                List.of("--url", url, "--app", FLEET.app.id(), "--baseline", baseline, "--candidate", candidate));
        arguments.addAll(List.of(more));
        var out = new StringWriter();
        var err = new StringWriter();
        int exitCode = GateCommand.run(arguments, token, new PrintWriter(out), new PrintWriter(err));
        return new Printed(exitCode, out.toString(), err.toString());
    }
}
