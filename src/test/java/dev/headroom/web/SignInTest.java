package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Api;
import dev.headroom.testing.Programs;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestDatabase;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;
import tools.jackson.databind.JsonNode;

class SignInTest extends InBrowser {
    @Test
    void anEmptyInstallLeadsFromTheDemosLinkToAFirstSession() throws IOException {
        Programs.find("curl");
        try (var fresh = new TestServer(TestDatabase.create())) {
            browser.open(fresh.api().url() + "/#token=" + Api.ADMIN_TOKEN);
            assertThat(browser.address()).isEqualTo(fresh.api().url() + "/#/new");

            expectFailedRequests("/api/v1/");
            browser.type("my shop", Keys.ENTER);
            browser.awaitText("An application id is up to 128 letters");
            browser.find("[name=id]").clear();
            browser.find("[name=id]").sendKeys(" com.example.shop ", Keys.ENTER);
            browser.awaitText("Waiting for that session");
            assertThat(browser.has("a[href='#/apps/com.example.shop/upload']")).isTrue();

            assertThat(browser.texts("nav a")).contains("Overview");
            assertThat(Programs.run(browser.texts("pre").get(1), "sh")).contains("\"stored\":1");
            browser.awaitText("It arrived");
            browser.follow("See the session");
            assertThat(browser.text()).contains("256M", "50%");
        }
        browser.follow("Overview");
        assertThat(browser.text()).contains("Headroom did not answer", "Try again");
    }

    @Test
    void aSharedLinkOpensItsPageAfterSigningIn() {
        open(Shop.app(), "leaks?deviceClass=192M");
        browser.leave(() -> browser.press("Sign out"));
        assertThat(browser.run("return sessionStorage.length + localStorage.length"))
                .isEqualTo(0L);

        expectFailedRequests("status of 40");
        browser.type("“quoted”", Keys.ENTER);
        browser.awaitText("A token is plain ASCII");
        browser.find("[name=token]").clear();
        browser.leave(() -> browser.find("[name=token]").sendKeys("wrong", Keys.ENTER));
        assertThat(browser.text()).contains("token is unknown");
        browser.leave(() -> browser.type(Shop.app().key(), Keys.ENTER));
        assertThat(browser.text()).contains("That is an ingest key");

        browser.leave(() -> browser.type(Api.ADMIN_TOKEN + " ", Keys.ENTER));
        assertThat(browser.text()).contains("CartActivity");
        assertThat(browser.run("return localStorage.length")).isEqualTo(0L);
    }

    @Test
    void aTokenOutlivesItsTabOnlyOnRequest() {
        open(Shop.app(), "leaks");
        browser.leave(() -> browser.press("Sign out"));
        browser.leave(() -> browser.type(Api.ADMIN_TOKEN, Keys.TAB, Keys.SPACE, Keys.TAB, Keys.ENTER));

        browser.run("sessionStorage.clear()");
        browser.follow("Sessions");

        assertThat(browser.texts("h1")).containsExactly("Sessions");
    }

    @Test
    void aReadTokenIsToldWhatTakesMoreUntilItIsRevoked() {
        JsonNode reader =
                server.api().admin("POST", "/api/v1/read-tokens", null).ok();
        useToken(reader.get("secret").asString());
        String leak = Shop.app().worstLeak("signature");

        for (String page : List.of("upload", "setup", "leaks/" + leak)) {
            open(Shop.app(), page);
            assertThat(browser.text()).containsPattern("takes an admin|takes a maintainer");
            assertThat(browser.has("form")).isFalse();
        }

        expectFailedRequests("status of 401");
        server.api().admin("DELETE", "/api/v1/read-tokens/" + reader.get("id").asString(), null);
        browser.follow("Overview");
        assertThat(browser.text()).contains("was revoked", "Sign in");
    }

    @Test
    void aMaintainerIsOfferedUploadsButNoKeys() {
        TestApp app = server.newApp();
        useToken(app.newToken("maintainer"));

        open(app, "upload");
        assertThat(browser.has("input[type=file]")).isTrue();
        assertThat(browser.texts("nav a")).contains("Upload").doesNotContain("Set-up");
        assertThat(browser.has(".apps .add")).isFalse();

        browser.follow("Settings");
        assertThat(browser.texts(".subtabs a")).containsExactly("Mappings", "Discarded data");
        assertThat(browser.text()).contains("Upload a mapping");

        open(app, "setup");
        assertThat(browser.text()).contains("takes an admin");
    }

    @Test
    void aStaleLinkLeavesAGoodSignInAlone() {
        expectFailedRequests("status of 401");
        open(Shop.app(), "leaks");

        browser.open(server.api().url() + "/#token=stale");

        browser.await("the first app", () -> browser.texts("h1").equals(List.of("Overview")));
        browser.settle();
        assertThat(browser.texts(".refusal")).singleElement().asString().contains("You stay signed in");
        browser.press("Close");
        assertThat(browser.run("return sessionStorage.getItem('headroom.token')"))
                .isEqualTo(Api.ADMIN_TOKEN);
    }

    @Test
    void signingOutEmptiesEveryTab() {
        open(Shop.app(), "leaks");
        String first = browser.driver.getWindowHandle();
        browser.driver.switchTo().newWindow(WindowType.TAB);
        try {
            browser.open(server.api().url() + "/#token=" + Api.ADMIN_TOKEN);
            browser.leave(() -> browser.press("Sign out"));
        } finally {
            browser.driver.close();
            browser.driver.switchTo().window(first);
        }

        browser.awaitText("Stay signed in");
        assertThat(browser.text()).doesNotContain("CartActivity");
    }
}
