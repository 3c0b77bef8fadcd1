package dev.headroom.web;

import java.nio.file.Path;
import java.util.List;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.remote.RemoteWebDriver;

/** What WebDriver has no one way to do in every browser. */
interface Engine {
    RemoteWebDriver driver();

    /** {@code colourScheme} is light or dark. */
    void emulate(int width, String colourScheme);

    /** Gives a file to a file input, by dragging it there where the browser lets a test do that. */
    void drop(Path file, WebElement input);

    /** The console's errors and warnings since the last call. Policy violations are among them. */
    List<String> complaints();
}
