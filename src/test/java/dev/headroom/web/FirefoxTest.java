package dev.headroom.web;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/**
 * The page tests that every build runs again in Firefox: a walk of every page, and those that lean most on the browser.
 */
@DisabledIfSystemProperty(named = Browser.PROPERTY, matches = "firefox", disabledReason = "All tests run in Firefox")
class FirefoxTest {
    @Nested
    class EveryPage extends EveryPageTest {
        @Override
        Browser.Kind kind() {
            return Browser.Kind.FIREFOX;
        }
    }

    @Nested
    class Navigation extends NavigationTest {
        @Override
        Browser.Kind kind() {
            return Browser.Kind.FIREFOX;
        }
    }

    @Nested
    class Uploads extends UploadPageTest {
        @Override
        Browser.Kind kind() {
            return Browser.Kind.FIREFOX;
        }
    }
}
