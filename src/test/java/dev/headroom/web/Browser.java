package dev.headroom.web;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headroom.testing.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.support.ui.Select;
import org.openqa.selenium.support.ui.WebDriverWait;
import org.springframework.util.FileSystemUtils;

/** A headless browser. The page tests share one of each kind. */
public final class Browser {
    /** Names the kind that the tests drive: {@code chromium}, the default, or {@code firefox}. */
    static final String PROPERTY = "headroom.test.browser";

    static final int HEIGHT = 900;

    enum Kind {
        CHROMIUM,
        FIREFOX;

        static Kind chosen() {
            return valueOf(System.getProperty(PROPERTY, "chromium").toUpperCase(Locale.ROOT));
        }
    }

    /** Selenium warns when it has no bindings for this Chromium's DevTools. These tests need none. */
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private static final Map<Kind, Browser> SHARED = new EnumMap<>(Kind.class);

    final RemoteWebDriver driver;
    private final Engine engine;

    private Browser(Kind kind) throws IOException {
        // With both programs named, Selenium Manager never runs. Should that change, it stays offline and silent.
        System.setProperty("SE_OFFLINE", "true");
        System.setProperty("SE_AVOID_STATS", "true");
        SELENIUM.setLevel(Level.SEVERE);
        Path profile = Files.createTempDirectory("headroom-browser");
        engine = switch (kind) {
            case CHROMIUM -> Chromium.start(profile);
            case FIREFOX -> new Firefox(profile);
        };
        driver = engine.driver();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            driver.quit();
            FileSystemUtils.deleteRecursively(profile.toFile());
        }));
    }

    public static Browser shared() throws IOException {
        return shared(Kind.chosen());
    }

    static synchronized Browser shared(Kind kind) throws IOException {
        if (!SHARED.containsKey(kind)) {
            SHARED.put(kind, new Browser(kind));
        }
        return SHARED.get(kind);
    }

    /** The shared one, with the admin token of a server other than the shared one. */
    static Browser signedInTo(Api api) throws IOException {
        Browser browser = shared();
        browser.emulate(1280, "light");
        browser.open(api.url());
        browser.run("sessionStorage.setItem('headroom.token', arguments[0])", api.adminToken());
        return browser;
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
        // Firefox answers null to a script whose document has just gone.
        return requireNonNullElse((String) run("return document.querySelector('main')?.innerText"), "");
    }

    List<String> texts(String selector) {
        var found =
                (List<?>) run("return [...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector);
        return found.stream().map(String.class::cast).toList();
    }

    boolean has(String selector) {
        return Boolean.TRUE.equals(run("return document.querySelector(arguments[0]) !== null", selector));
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
        engine.emulate(width, colourScheme);
        // Firefox applies both a moment later.
        await("the window to change", () -> (Boolean) run(
                "return innerWidth === arguments[0] && matchMedia(`(prefers-color-scheme: ${arguments[1]})`).matches",
                width,
                colourScheme));
    }

    void awaitFit() {
        await(address() + " to fit its window", () ->
                (Boolean) run("const page = document.documentElement; return page.scrollWidth <= page.clientWidth"));
    }

    /** Whether the element has less room than its text needs. */
    boolean isCut(String selector) {
        return (Boolean) run("return arguments[0].scrollWidth > arguments[0].clientWidth", find(selector));
    }

    /** Whether the first chart has a pixel of this colour of the theme, such as {@code --accent}. */
    boolean chartUses(String colour) {
        return (Boolean) run("""
                const wanted = parseInt(getComputedStyle(document.body).getPropertyValue(arguments[0]).slice(1), 16);
                const chart = document.querySelector('canvas');
                const copy = new OffscreenCanvas(chart.width, chart.height).getContext('2d');
                copy.drawImage(chart, 0, 0);
                const { data } = copy.getImageData(0, 0, chart.width, chart.height);
                for (let i = 0; i < data.length; i += 4) if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) === wanted) return true;
                return false;""", colour);
    }

    void drop(Path file) {
        engine.drop(file, find("[type=file]"));
    }

    List<String> complaints() {
        return engine.complaints();
    }
}
