package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.demo.SimulatedTexts.Bug;
import dev.headroom.discards.Discards;
import dev.headroom.notifications.Receiver;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

class SettingsPagesTest extends InBrowser {
    private final TestApp app = TestServer.shared().newApp();

    @Test
    void aTokenIsShownOnceAndRevokedAfterAQuestion() {
        open(app, "settings");
        browser.choose("role", "maintainer");
        browser.press("Make a token");
        browser.awaitText("Maintainer, made");
        String secret = browser.find(".snippet pre").getText();
        assertThat(app.api().send("GET", app.path("leaks"), secret, null).status())
                .isEqualTo(200);
        By revoke = By.xpath("//section[.//h2='Tokens for this app']//button[.='Revoke']");

        browser.driver.findElement(revoke).click();
        browser.press("Cancel");
        browser.await("the question to go", () -> !browser.has("dialog"));
        assertThat(app.get("tokens").get("tokens")).hasSize(1);
        browser.driver.findElement(revoke).click();
        browser.find("dialog .danger").click();

        browser.await("the token to go", () -> !browser.text().contains("Maintainer, made"));
        assertThat(app.get("tokens").get("tokens")).isEmpty();
    }

    @Test
    void changesAreToldInWordsAndANameStaysText() {
        String token = app.api()
                .admin("POST", app.path("tokens"), Map.of("name", "<b>CI", "role", "maintainer"))
                .ok()
                .get("secret")
                .asString();
        app.api()
                .send("PUT", app.path("mappings/1.0%2Fbeta"), token, "com.example.Cart -> a.a:\n")
                .ok();

        open(app, "audit-log");

        assertThat(browser.texts("tbody tr"))
                .satisfiesExactly(
                        row -> assertThat(row).contains("Uploaded a mapping for 1.0/beta", "The token <b>CI"),
                        row -> assertThat(row).contains("Made a token", "role: maintainer", "The admin token"),
                        row -> assertThat(row).contains("Added the app"));
    }

    @Test
    void theSdkIsRestrained() {
        open(app, "settings");
        browser.choose("heapGraphs", "false");
        browser.find("[name=sampleRate]").sendKeys("0.25", Keys.ENTER);
        browser.awaitText("Saved.");

        assertThat(app.get("sdk-settings")).hasToString("{\"enabled\":true,\"sampleRate\":0.25,\"heapGraphs\":false}");
    }

    @Test
    void aWebhookIsAddedTestedAndDeleted() {
        try (var receiver = new Receiver().answering(404)) {
            open(app, "settings");
            browser.find("[name=url]").sendKeys(receiver.url());
            browser.press("Add a webhook");
            browser.awaitText("Nothing has been sent yet");
            browser.press("Send a test");

            browser.awaitText("The receiver answered 404.");
            assertThat(browser.text()).doesNotContain(Receiver.SECRET_PATH);
            browser.press("Delete");
            browser.find("dialog .danger").click();
            browser.await("the webhook to go", () -> !browser.has(".webhook"));
        }
    }

    @Test
    void anInstallIsDeletedAfterAQuestionAndTheAppOnlyOnceItsNameIsTyped() {
        app.store(new TestBatch().set("device.installId", "a/b"));
        open(app, "settings");
        browser.find("[name=installId]").sendKeys("a/b");
        browser.press("Delete an install…");
        browser.press("Delete the install");
        browser.awaitText("Deleted 1 session");

        browser.press("Delete this app…");
        browser.press("Delete the app");
        browser.await("a refusal", () -> browser.has("dialog [role=alert]"));
        app.get("keys");
        browser.find("dialog input").sendKeys(app.id());
        browser.leave(() -> browser.press("Delete the app"));

        app.refused("keys", 404);
    }

    @Test
    void aBuildThatLacksAMappingGetsOneWhichCanBeDeleted(@TempDir Path folder) throws IOException {
        app.store(new TestBatch().version("2.0/b").set("app.build", "7").leak(Bug.CART_SINGLETON.trace(1000)));
        Path file = Files.writeString(folder.resolve("mapping.txt"), "com.example.Cart -> a.b:\n");
        open(app, "mappings");
        assertThat(browser.text()).contains("2.0/b, build 7", "Last report");

        browser.press("Add");
        browser.find("[name=file]").sendKeys(file.toString());
        browser.press("Upload");
        browser.awaitText("Uploaded ");
        assertThat(browser.text()).doesNotContain("Last report");
        assertThat(app.get("mappings").at("/mappings/0/build").asString()).isEqualTo("7");

        browser.press("Delete");
        browser.find("dialog .danger").click();
        browser.awaitText("Last report");
    }

    @Test
    void discardsAreShownAsTextAlsoToAViewerWhoCanManageNothing() {
        app.post(new TestBatch().set("<b>colour", "red").snapshotMib(9000)).ok();
        server.bean(Discards.class).save();
        useToken(app.newToken("viewer"));
        open(app, "settings");
        assertThat(browser.text()).contains("takes an admin").doesNotContain("Revoke");

        browser.follow("Discarded data");

        assertThat(browser.text()).contains("The field <b>colour is unknown.", "usedBytes is over");
    }
}
