package dev.headroom.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Programs;
import dev.headroom.testing.Prometheus;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.unit.DataSize;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ChartTest {
    private static final String MONITORING =
            "serviceMonitor.enabled=true,prometheusRule.enabled=true,dashboards.enabled=true";
    private static final String INGRESS = "ingress.enabled=true,ingress.host=headroom.example";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "replicas=1,disruptionBudget.enabled=false,tokens.readKey=",
                MONITORING + ",autoscaling.enabled=true," + INGRESS
                        + ",ingress.tlsSecret=tls,ingress.className=traefik",
                "env[0].name=A,env[0].value=b: c,volumes[0].name=ca,volumeMounts[0].name=ca,podLabels.team=mobile,podAnnotations.a=b,"
                        + "nodeSelector.disk=ssd,tolerations[0].key=spot,imagePullSecrets[0].name=pull,disruptionBudget.maxUnavailable=50%"
            })
    void lintsAndEverySelectorFindsThePods(String settings) throws IOException {
        assertThat(Programs.run("", Chart.command("lint", settings))).doesNotContain("WARN");
        Chart chart = Chart.render(settings);
        JsonNode podLabels = chart.one("Deployment").at("/spec/template/metadata/labels");
        for (JsonNode object : chart.objects()) {
            assertThat(object.at("/metadata/namespace").asString()).isEqualTo("mobile");
            JsonNode selector = object.at("/spec/selector");
            assertThat(podLabels.properties())
                    .containsAll((selector.has("matchLabels") ? selector.get("matchLabels") : selector).properties());
        }
        assertThat(chart.pod().get("volumes").findValuesAsString("name"))
                .containsAll(chart.container().get("volumeMounts").findValuesAsString("name"));
    }

    @Test
    void byDefaultItPublishesNothingAndLocksThePodDown() throws IOException {
        Chart chart = Chart.render();
        assertThat(chart.objects())
                .extracting(object -> object.get("kind").asString())
                .containsExactlyInAnyOrder("Deployment", "Service", "PodDisruptionBudget");
        assertThat(chart.one("Service").at("/spec/type").asString()).isEqualTo("ClusterIP");
        assertThat(chart.pod().at("/securityContext/runAsNonRoot").asBoolean()).isTrue();
        assertThat(chart.container()
                        .at("/securityContext/readOnlyRootFilesystem")
                        .asBoolean())
                .isTrue();
        // Two heaps and half as much again for the JVMs themselves; a dump and its inflated copy.
        assertThat(mib(chart.container().at("/resources/limits/memory"))).isGreaterThan((512 + 1024) * 3 / 2);
        assertThat(mib(chart.pod().at("/volumes/0/emptyDir/sizeLimit"))).isGreaterThan(2 * 2048);
    }

    @Test
    void signInArrivesUnderTheNamesThatSpringReads() throws IOException {
        Chart chart = Chart.render(
                "publicUrl=https://headroom.example,signIn.issuer=https://login.example,signIn.clientId=headroom",
                "signIn.existingSecret=client,signIn.roles[0]=sre=admin,signIn.roles[1]=cn=a\\,ou=b=viewer");
        Map<String, Object> variables = new HashMap<>();
        chart.container()
                .get("env")
                .forEach(it ->
                        variables.put(it.get("name").asString(), it.get("value").asString()));
        var settings = new Binder(
                ConfigurationPropertySources.from(new SystemEnvironmentPropertySource("systemEnvironment", variables)));

        assertThat(settings.bind("headroom.public-url", String.class).get()).isEqualTo("https://headroom.example");
        assertThat(settings.bind("headroom.sign-in.client-id", String.class).get())
                .isEqualTo("headroom");
        assertThat(settings.bind("headroom.sign-in.roles", String[].class).get())
                .containsExactly("sre=admin", "cn=a,ou=b=viewer");
        assertThat(chart.pod().get("volumes").findValuesAsString("path")).contains("headroom.sign-in.client-secret");
    }

    @Test
    void theAutoscalerOwnsTheReplicaCount() throws IOException {
        Chart chart = Chart.render("autoscaling.enabled=true");
        assertThat(chart.one("Deployment").get("spec").has("replicas")).isFalse();
        assertThat(chart.one("HorizontalPodAutoscaler").at("/spec/scaleTargetRef/name"))
                .isEqualTo(chart.one("Deployment").at("/metadata/name"));
    }

    @Test
    void theIngressExposesOnlyIngestUnlessTold() throws IOException {
        JsonNode ingest = Chart.render(INGRESS).one("Ingress");
        assertThat(ingest.findValuesAsString("path"))
                .containsExactly("/api/v1/batches", "/api/v1/heap-dumps", "/api/v1/sdk-instructions", "/v1/logs");
        assertThat(ingest.findValuesAsString("pathType")).containsOnly("Exact");
        assertThat(Chart.render(INGRESS, "ingress.expose=all").one("Ingress").findValuesAsString("path"))
                .containsExactly("/");
    }

    @Test
    void rulesAndDashboardsArriveUnchanged() throws IOException {
        Chart chart = Chart.render(MONITORING);
        assertThat(chart.one("PrometheusRule").get("spec")).isEqualTo(Yaml.parse(Files.readString(Prometheus.ALERTS)));
        assertThat(chart.all("ConfigMap"))
                .extracting(map -> JsonMapper.shared()
                        .readTree(map.get("data").iterator().next().asString()))
                .containsExactlyInAnyOrderElementsOf(Dashboards.all());
        assertThat(Chart.render(MONITORING, "prometheusRule.without={HeadroomNewLeak}")
                        .one("PrometheusRule")
                        .findValuesAsString("alert"))
                .contains("HeadroomOomRateHigh")
                .doesNotContain("HeadroomNewLeak");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            database.url=                                           | Set database.url
            database.url=postgres://db/headroom                     | jdbc:postgresql
            database.url=jdbc:postgresql://db/a?sslmode=verify-full | Add sslrootcert
            database.password=secret                                | password
            tokens.existingSecret=                                  | Set tokens.existingSecret
            signIn.issuer=https://login.example,signIn.clientId=a   | Set publicUrl
            replicaCount=3                                          | replicaCount
            ingress.enabled=true                                    | Set ingress.host
            serviceMonitor.enabled=true,tokens.readKey=             | needs a read token
            autoscaling.enabled=true,autoscaling.minReplicas=9      | is above
            prometheusRule.enabled=true,prometheusRule.without={No} | no such alert: No
            """)
    void badValuesAreRefusedByName(String settings, String cause) throws IOException {
        Process helm = new ProcessBuilder(Chart.command("template", settings))
                .redirectErrorStream(true)
                .start();
        assertThat(new String(helm.getInputStream().readAllBytes(), UTF_8))
                .startsWith("Error")
                .contains(cause);
        assertThat(helm.onExit().join().exitValue()).isNotZero();
    }

    private static long mib(JsonNode quantity) {
        return DataSize.parse(quantity.asString().replace('i', 'B')).toMegabytes();
    }
}
