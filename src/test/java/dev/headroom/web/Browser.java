package dev.headroom.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.support.ui.Select;
import org.openqa.selenium.support.ui.WebDriverWait;
import org.springframework.util.FileSystemUtils;

/** The one headless Chromium that all the page tests drive. */
public final class Browser {
    /** Selenium warns when it has no bindings for this Chromium's DevTools. These tests need none. */
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private static Browser shared;

    final ChromeDriver driver;

    private Browser() throws IOException {
        // With both programs named, Selenium Manager never runs. Should that change, it stays offline and silent.
        System.setProperty("SE_OFFLINE", "true");
        System.setProperty("SE_AVOID_STATS", "true");
        SELENIUM.setLevel(Level.SEVERE);
        ChromeOptions options = new ChromeOptions().setBinary(Programs.find("chromium"));
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(new File(Programs.find("chromedriver")))
                .build();
        Path profile = Files.createTempDirectory("headroom-chromium");
        options.addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + profile);
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "WARNING"));
        driver = new ChromeDriver(service, options);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            driver.quit();
            FileSystemUtils.deleteRecursively(profile.toFile());
        }));
    }

    public static synchronized Browser shared() throws IOException {
        if (shared == null) {
            shared = new Browser();
        }
        return shared;
    }

    /** Goes to an address, and waits until its page has replaced the one before and has loaded. */
    public void open(String url) {
        leave(() -> {
            if (url.equals(driver.getCurrentUrl())) {
                driver.navigate().refresh();
            } else {
                driver.get(url);
            }
        });
    }

    void follow(String linkText) {
        leave(() -> driver.findElement(By.linkText(linkText)).click());
    }

    /** Does something that leads to another page, and waits for that. */
    void leave(Runnable action) {
        run("document.querySelector('h1')?.classList.add('left')");
        action.run();
        await("a new page", () -> has("h1:not(.left)"));
        settle();
    }

    void settle() {
        await("the page to load", () -> !has("[aria-busy]"));
    }

    void awaitText(String text) {
        await(text, () -> text().contains(text));
    }

    void await(String what, BooleanSupplier condition) {
        new WebDriverWait(driver, Duration.ofSeconds(60), Duration.ofMillis(25))
                .ignoring(StaleElementReferenceException.class)
                .withMessage(() -> what + ", but the page says:\n" + text() + "\n" + complaints())
                .until(unused -> condition.getAsBoolean());
    }

    /** What a reader sees, without the header. */
    String text() {
        return (String) run("return document.querySelector('main')?.innerText ?? ''");
    }

    List<String> texts(String selector) {
        var found =
                (List<?>) run("return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector);
        return found.stream().map(String.class::cast).toList();
    }

    boolean has(String selector) {
        return (Boolean) run("return document.querySelector(arguments[0]) !== null", selector);
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    void press(String button) {
        driver.findElement(By.xpath("//button[.='" + button + "']")).click();
    }

    void choose(String menu, String value) {
        String selector = "select[name=" + menu + "]";
        await("the choice " + value, () -> has(selector + " [value='" + value + "']"));
        new Select(find(selector)).selectByValue(value);
        settle();
    }

    /** Types into whatever has the focus. */
    void type(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void tabTo(String selector) {
        for (int presses = 0; !hasFocus(selector); presses++) {
            assertThat(presses).as("presses of Tab to reach " + selector).isLessThan(40);
            type(Keys.TAB);
        }
    }

    boolean hasFocus(String selector) {
        return (Boolean) run("return document.activeElement.matches(arguments[0])", selector);
    }

    String address() {
        return driver.getCurrentUrl();
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    void emulate(int width, String colourScheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    }

    /** The console's errors and warnings since the last call. Policy violations and failed requests are among them. */
    List<String> complaints() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }
}
