package dev.headroom.art;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppCodeTest {
    private static final AppCode NOTES = AppCode.ofApp("org.sample.notes");

    @ParameterizedTest
    @CsvSource(textBlock = """
            org.sample.notes,       org.sample.notes.Editor$1,          true
            org.sample.notes.debug, org.sample.core.Cache,              true
            org.sample.notes,       org.samples.Cache,                  false
            org.sample.notes,       com.vendor.Sdk,                     false
            org.sample.notes,       androidx.activity.ComponentDialog,  false
            org.sample.notes,       q0.b$c,                             true
            org.sample.notes,       int[],                              false
            io.github.ann.notes,    io.github.ann.core.Cache,           true
            io.github.ann.notes,    io.github.bob.charts.Chart,         false
            com.squareup.till,      com.squareup.picasso.Picasso,       false
            com.android.notes,      com.android.notes.Editor,           true
            com.android.notes,      com.android.internal.policy.Window, false
            notes,                  com.vendor.Sdk,                     true
            notes,                  kotlinx.coroutines.JobImpl,         false
            """)
    void theIdTellsTheAppsClasses(String appId, String className, boolean own) {
        assertThat(AppCode.ofApp(appId).owns(className)).isEqualTo(own);
    }

    @Test
    void screensAndTheSettingTellTheRest() {
        AppCode code = NOTES.withScreens(List.of(
                        "net.former.ui.HomeActivity", "com.vendor.ChartView", "com.google.android.gms.ads.AdActivity"))
                .withPackages(List.of("com.stripe.fork"));

        assertThat(List.of("net.former.data.Cache", "com.stripe.fork.Card")).allMatch(code::owns);
        assertThat(List.of("com.vendor.Sdk", "com.google.other.Sdk", "com.stripe.Card"))
                .noneMatch(code::owns);
    }

    @Test
    void aLibraryThatLeaksItsOwnScreenIsNotTheApp() {
        AppCode code = NOTES.withScreens(List.of("com.vendor.chat.ChatActivity", "net.former.AFragment"))
                .withScreens(List.of("org.sample.notes.EditorActivity", "net.former.BFragment"));

        assertThat(code.owns("com.vendor.chat.Session")).isFalse();
        assertThat(code.owns("net.former.Cache")).isTrue();
    }
}
