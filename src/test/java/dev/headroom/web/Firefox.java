package dev.headroom.web;

import dev.headroom.testing.Programs;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.bidi.browsingcontext.BrowsingContext;
import org.openqa.selenium.bidi.log.LogLevel;
import org.openqa.selenium.firefox.FirefoxCommandContext;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;

/** Debian's Firefox, headless. */
final class Firefox implements Engine {
    /** Firefox tells WebDriver only of what scripts log or throw. */
    private static final String LOG_VIOLATIONS = """
            () => addEventListener('securitypolicyviolation', (e) => console.error(`${e.violatedDirective}: ${e.blockedURI}`))""";

    private final FirefoxDriver driver;
    private final BlockingQueue<String> complaints = new LinkedBlockingQueue<>();
    private String colourScheme = "";

    Firefox(Path profile) {
        FirefoxOptions options = new FirefoxOptions()
                .setBinary(Programs.find("firefox-esr"))
                .addArguments("-headless", "-profile", profile.toString())
                .addPreference("network.captive-portal-service.enabled", false)
                .addPreference("network.connectivity-service.enabled", false)
                .enableBiDi();
        GeckoDriverService service = new GeckoDriverService.Builder()
                .usingDriverExecutable(new File(Programs.find("geckodriver")))
                // The colour scheme is a preference, which only the browser's own context may change.
                .withEnvironment(Map.of("MOZ_REMOTE_ALLOW_SYSTEM_ACCESS", "1"))
                .build();
        driver = new FirefoxDriver(service, options);
        driver.script().pin(LOG_VIOLATIONS);
        driver.script().addJavaScriptErrorHandler(error -> complaints.add(error.getText()));
        driver.script().addConsoleMessageHandler(entry -> {
            if (entry.getLevel() == LogLevel.ERROR || entry.getLevel() == LogLevel.WARNING) {
                complaints.add(entry.getText());
            }
        });
    }

    @Override
    public FirefoxDriver driver() {
        return driver;
    }

    @Override
    public void emulate(int width, String wanted) {
        new BrowsingContext(driver, driver.getWindowHandle()).setViewport(width, Browser.HEIGHT);
        if (!wanted.equals(colourScheme)) {
            driver.setContext(FirefoxCommandContext.CHROME);
            driver.executeScript(
                    "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', arguments[0])",
                    wanted.equals("dark") ? 0 : 1);
            driver.setContext(FirefoxCommandContext.CONTENT);
            colourScheme = wanted;
        }
    }

    @Override
    public void drop(Path file, WebElement input) {
        input.sendKeys(file.toString());
    }

    @Override
    public List<String> complaints() {
        List<String> taken = new ArrayList<>();
        complaints.drainTo(taken);
        return taken;
    }
}
