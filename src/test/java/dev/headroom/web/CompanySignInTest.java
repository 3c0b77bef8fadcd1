package dev.headroom.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpServer;
import dev.headroom.testing.Api;
import dev.headroom.testing.LoadBalancer;
import dev.headroom.testing.TestClock;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestProvider;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.net.CookieManager;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.springframework.security.oauth2.jwt.JwtClaimsSet;
import tools.jackson.databind.JsonNode;

/** Two replicas behind a load balancer, and a real provider. Each request of a sign-in may meet the other replica. */
class CompanySignInTest {
    private static final String SHOP = "com.example.shop";
    private static final String ROLES = "sre=admin,shop-team=maintainer:" + SHOP + ",shop-team=viewer:com.example.news";

    private static LoadBalancer balancer;
    private static TestProvider provider;
    private static List<TestServer> replicas;
    private static Api api;
    private static String endingWhileDown;

    @BeforeAll
    static void start() throws Exception {
        balancer = new LoadBalancer();
        provider = new TestProvider(balancer.url());
        TestDatabase database = TestDatabase.create();
        var clock = new TestClock();
        replicas = Stream.generate(() -> new TestServer(database, clock, provider.settings(ROLES)))
                .limit(2)
                .toList();
        replicas.forEach(balancer::add);
        api = new Api(balancer.url(), Api.ADMIN_TOKEN);
        for (String app : List.of(SHOP, "com.example.news", "com.example.secret")) {
            api.newApp(app);
        }
        endingWhileDown = new Visitor().follow(balancer.url() + "/sign-in/start");
        provider.start();
    }

    @AfterAll
    static void stop() {
        provider.close();
        replicas.forEach(TestServer::close);
        balancer.close();
    }

    /** The replicas started, and took the admin token, before the provider did. */
    @Test
    void whileTheProviderIsDownOnlySigningInFails() {
        assertThat(endingWhileDown).isEqualTo("/#sign-in=failed");
    }

    @Test
    void groupsGiveRolesOnBothReplicasUntilSigningOut() throws Exception {
        String cookie = new Visitor().signIn("shop-team");

        for (TestServer replica : replicas) {
            JsonNode me = call(replica.api(), "GET", "/api/v1/me", cookie).ok();
            assertThat(me.get("name").asString()).isEqualTo("shop-team@example.com");
            assertThat(me.has("role")).isFalse();
            assertThat(me.get("apps").toString())
                    .isEqualTo("{\"com.example.news\":\"viewer\",\"com.example.shop\":\"maintainer\"}");
        }
        assertThat(call(api, "GET", "/api/v1/apps", cookie).ok().findValuesAsString("id"))
                .containsExactly("com.example.news", SHOP);
        assertThat(replicas.get(0)
                        .jdbc()
                        .sql("select string_agg(s::text, '') from sign_ins s")
                        .query(String.class)
                        .single())
                .doesNotContain(cookie.substring(cookie.indexOf('=') + 1));

        call(replicas.get(0).api(), "DELETE", "/api/v1/sign-in", cookie).ok();
        replicas.forEach(
                replica -> call(replica.api(), "GET", "/api/v1/me", cookie).problem(401));
    }

    @Test
    void aSignInEndsAfterTwelveHours() throws Exception {
        String cookie = new Visitor().signIn("sre");

        replicas.get(0).clock().advance(Duration.ofHours(12).minusMinutes(5));
        call(api, "GET", "/api/v1/me", cookie).ok();
        replicas.get(0).clock().advance(Duration.ofMinutes(5));

        for (TestServer replica : replicas) {
            assertThat(call(replica.api(), "GET", "/api/v1/me", cookie).problem(401))
                    .contains("ended");
        }
    }

    @Test
    void aGroupThatTheSettingsDoNotNameGetsNothing() throws Exception {
        var visitor = new Visitor();

        assertThat(visitor.follow(visitor.callbackFor("admin"))).isEqualTo("/#sign-in=no_role");
        assertThat(visitor.cookie()).isEmpty();
    }

    @Test
    void anothersWayBackFromTheProviderSignsNobodyIn() throws Exception {
        String anothers = new Visitor().callbackFor("sre");
        var victim = new Visitor();
        assertThat(victim.follow(anothers)).isEqualTo("/#sign-in=stale");

        // With the victim's own state it gets as far as the provider, where the code is bound to another verifier.
        String state = victim.callbackFor("shop-team").replaceFirst(".*&state=", "");
        assertThat(victim.follow(anothers.replaceFirst("&state=.*", "&state=" + state)))
                .isEqualTo("/#sign-in=failed");
        assertThat(victim.cookie()).isEmpty();
    }

    @Test
    void aTokenThatIsNotForThisSignInIsRefused() throws Exception {
        Instant past = Instant.now().minusSeconds(3600);
        List<Consumer<JwtClaimsSet.Builder>> faults = List.of(
                claims -> claims.audience(List.of("another-client")),
                claims -> claims.issuer("https://login.example.org"),
                claims -> claims.claim("nonce", "of-another-sign-in"),
                claims -> claims.issuedAt(past).expiresAt(past.plusSeconds(60)));
        try {
            for (Consumer<JwtClaimsSet.Builder> fault : faults) {
                provider.tamper(fault);
                var visitor = new Visitor();
                assertThat(visitor.follow(visitor.callbackFor("sre"))).isEqualTo("/#sign-in=failed");
                assertThat(visitor.cookie()).isEmpty();
            }
        } finally {
            provider.tamper(claims -> {});
        }
    }

    @Test
    void aBrowserComesBackToItsPageAndNoOtherPageCanActForIt() throws IOException {
        Browser browser = Browser.shared();
        String page = balancer.url() + "/#/apps/" + SHOP + "/setup";
        String keys = "/api/v1/apps/" + SHOP + "/keys";
        HttpServer elsewhere = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        elsewhere.createContext("/", exchange -> {
            byte[] html = """
                    <script>fetch('%s', {method: 'POST', mode: 'no-cors', credentials: 'include'})
                      .finally(() => document.body.innerHTML = '<h1>Sent</h1>')</script><body>""".formatted(balancer.url() + keys).getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, html.length);
            exchange.getResponseBody().write(html);
            exchange.close();
        });
        elsewhere.start();
        try {
            browser.open(page);
            browser.press("Sign in with your company");
            browser.await("the provider", () -> browser.has("#username"));
            browser.find("#username").sendKeys("sre", Keys.TAB, TestProvider.PASSWORD, Keys.ENTER);
            browser.awaitText("Make an ingest key");
            assertThat(browser.address()).isEqualTo(page);
            assertThat(browser.run("return document.cookie")).isEqualTo("");
            browser.press("Make an ingest key");
            browser.awaitText("Copy it now");

            // Another port is the same site, as another host of the company is, and the browser sends the cookie.
            for (String host : List.of("127.0.0.1", "localhost")) {
                browser.open("http://" + host + ":" + elsewhere.getAddress().getPort() + "/");
            }
            assertThat(balancer.passages)
                    .filteredOn(passage ->
                            passage.method().equals("POST") && passage.path().equals(keys))
                    .extracting(LoadBalancer.Passage::hadCookie, LoadBalancer.Passage::status)
                    .containsExactly(tuple(true, 201), tuple(true, 403), tuple(false, 401));
            assertThat(api.get("/api/v1/audit-log")
                            .ok()
                            .at("/entries/0/callerName")
                            .asString())
                    .isEqualTo("sre@example.com");

            browser.open(page);
            String cookie = "headroom="
                    + browser.driver.manage().getCookieNamed("headroom").getValue();
            browser.leave(() -> browser.press("Sign out"));
            assertThat(browser.text()).contains("Sign in with your company");
            call(api, "GET", "/api/v1/me", cookie).problem(401);
        } finally {
            elsewhere.stop(0);
            browser.driver.manage().deleteAllCookies();
            browser.complaints();
        }
    }

    private static Api.Response call(Api target, String method, String path, String cookie) {
        return target.send(method, path, null, null, "Cookie", cookie, "Origin", balancer.url());
    }

    /** As much of a browser as a sign-in takes: it keeps cookies, and follows redirects. */
    private static final class Visitor {
        private final CookieManager cookies = new CookieManager();
        private final HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .cookieHandler(cookies)
                .build();

        String signIn(String user) throws Exception {
            assertThat(follow(callbackFor(user))).isEqualTo("/#sign-in=done");
            return cookie().orElseThrow();
        }

        /** Goes as far as the address that the provider sends it back to. */
        String callbackFor(String user) throws Exception {
            send(HttpRequest.newBuilder(URI.create(provider.url() + "/login"))
                    .header("Content-Type", "application/x-www-form-urlencoded")
                    .POST(HttpRequest.BodyPublishers.ofString(
                            "username=" + user + "&password=" + TestProvider.PASSWORD)));
            return follow(follow(balancer.url() + "/sign-in/start"));
        }

        /** Where an address redirects to. */
        String follow(String url) throws Exception {
            return send(HttpRequest.newBuilder(URI.create(url)));
        }

        Optional<String> cookie() {
            return cookies.getCookieStore().getCookies().stream()
                    .filter(cookie -> cookie.getName().equals("headroom"))
                    .map(cookie -> "headroom=" + cookie.getValue())
                    .findAny();
        }

        private String send(HttpRequest.Builder request) throws Exception {
            HttpResponse<String> answer = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            assertThat(answer.statusCode()).as(answer.body()).isEqualTo(302);
            return answer.headers().firstValue("Location").orElseThrow();
        }
    }
}
