package dev.headroom.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Installs the chart into a real Kubernetes API server on loopback. There is no node, so no pod runs. */
class ApiServerTest {
    private static final String EVERYTHING = "autoscaling.enabled=true,dashboards.enabled=true,ingress.enabled=true,"
            + "ingress.host=headroom.example,ingress.tlsSecret=tls,serviceMonitor.enabled=true,prometheusRule.enabled=true";

    private final Deque<Process> processes = new ArrayDeque<>();
    private final String token = UUID.randomUUID().toString();
    private String url;

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void theChartInstallsAndUpgradesAndItsPodIsRestricted() throws Exception {
        startApiServer();
        create("/api/v1/namespaces", """
                {"metadata": {"name": "mobile", "labels": {"pod-security.kubernetes.io/enforce": "restricted"}}}""");
        defineLikeTheOperator("ServiceMonitor", "servicemonitors");
        defineLikeTheOperator("PrometheusRule", "prometheusrules");
        await().untilAsserted(() -> call("", "/apis/monitoring.coreos.com/v1/prometheusrules"));

        assertThat(helm("install")).contains("STATUS: deployed").doesNotContainIgnoringCase("warning");
        assertThat(helm("upgrade", EVERYTHING)).contains("REVISION: 2").doesNotContainIgnoringCase("warning");

        String deployments = "/apis/apps/v1/namespaces/mobile/deployments";
        JsonNode pod = JsonMapper.shared().readTree(call("", deployments)).at("/items/0/spec/template/spec");
        create("/api/v1/namespaces/mobile/serviceaccounts", "{\"metadata\": {\"name\": \"default\"}}");
        create("/api/v1/namespaces/mobile/pods", "{\"metadata\": {\"name\": \"one\"}, \"spec\": " + pod + "}");
    }

    private void startApiServer() throws IOException, GeneralSecurityException {
        String apiServer = Programs.find("kube-apiserver");
        String etcd = "http://127.0.0.1:" + Programs.freePort();
        start(
                Programs.find("etcd"),
                "--data-dir=etcd",
                "--unsafe-no-fsync",
                "--listen-client-urls=" + etcd,
                "--advertise-client-urls=" + etcd,
                "--listen-peer-urls=http://127.0.0.1:" + Programs.freePort());
        byte[] key = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        Files.writeString(
                folder.resolve("accounts.key"),
                "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
                        .formatted(Base64.getMimeEncoder().encodeToString(key)));
        Files.writeString(folder.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
        int port = Programs.freePort();
        url = "https://127.0.0.1:" + port;
        start(
                apiServer,
                "--etcd-servers=" + etcd,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--secure-port=" + port,
                "--cert-dir=certificates",
                "--token-auth-file=tokens.csv",
                "--service-account-issuer=" + url,
                "--service-account-key-file=accounts.key",
                "--service-account-signing-key-file=accounts.key",
                "--service-cluster-ip-range=10.0.0.0/24");
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(300))
                .untilAsserted(() -> call("", "/readyz"));
    }

    /** The Prometheus Operator's kinds by name alone, so their fields are not checked. */
    private void defineLikeTheOperator(String kind, String plural) throws IOException {
        create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", """
                {"metadata": {"name": "%2$s.monitoring.coreos.com"},
                 "spec": {"group": "monitoring.coreos.com", "scope": "Namespaced", "names": {"kind": "%1$s", "plural": "%2$s"},
                          "versions": [{"name": "v1", "served": true, "storage": true, "schema": {
                              "openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}}]}}""".formatted(kind, plural));
    }

    /** With a configuration of its own, so that it can reach no cluster of whoever runs the tests. */
    private String helm(String verb, String... settings) throws IOException {
        Path configuration = Files.writeString(folder.resolve("kubeconfig"), """
                {apiVersion: v1, kind: Config, current-context: test,
                 contexts: [{name: test, context: {cluster: test, user: test}}],
                 clusters: [{name: test, cluster: {server: "%s", certificate-authority: "%s"}}],
                 users: [{name: test, user: {token: "%s"}}]}""".formatted(url, certificate(), token));
        List<String> command = new ArrayList<>(List.of("env", "-i", "HOME=" + folder, Programs.find("helm"), verb));
        command.addAll(List.of("shop", "helm", "--namespace=mobile", "--kubeconfig=" + configuration));
        command.add("--set=" + String.join(",", Chart.REQUIRED, String.join(",", settings)));
        return Programs.run("", command.toArray(String[]::new));
    }

    private void create(String path, String json) throws IOException {
        call(json, path + "?fieldValidation=Strict");
    }

    /** A POST of the body, or without one a GET. */
    private String call(String body, String path) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(Programs.find("curl"), "-sS", "--fail-with-body", "--noproxy", "*"));
        command.addAll(List.of("--cacert", certificate(), "--oauth2-bearer", token, url + path));
        if (!body.isEmpty()) {
            command.addAll(List.of("--json", "@-"));
        }
        return Programs.run(body, command.toArray(String[]::new));
    }

    private String certificate() {
        return folder.resolve("certificates/apiserver.crt").toString();
    }

    private void start(String... command) throws IOException {
        processes.push(new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(processes.size() + ".log").toFile())
                .start());
    }
}
