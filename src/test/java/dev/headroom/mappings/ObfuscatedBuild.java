package dev.headroom.mappings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.testing.Api;
import dev.headroom.testing.TestApp;
import dev.headroom.testing.TestBatch;
import java.net.URLEncoder;

/** A made-up build of one app, in which R8 moved the classes to a package of this name. */
public record ObfuscatedBuild(String version, String packageName) {
    public static final String LARGE =
            "Failed to allocate a 90000000 byte allocation with 16 free bytes and 40MB until OOM";

    String mapping() {
        return """
                # compiler: R8
                com.example.CartBadge -> %1$s.a:
                    android.content.Context context -> b
                com.example.CartActivity -> %1$s.c:
                com.example.Images -> %1$s.d:
                    1:3:byte[] load(int):70:72 -> e
                """.formatted(packageName);
    }

    public String trace() {
        return """
                ┬───
                │ GC Root: System class
                │
                ├─ %1$s.a class
                │    Leaking: NO (a class is never leaking)
                │    ↓ static a.b
                │               ~
                ╰→ %1$s.c instance
                     Leaking: YES (Activity#mDestroyed is true)
                """.formatted(packageName);
    }

    TestBatch leak() {
        return new TestBatch().version(version).leak(trace());
    }

    TestBatch oom() {
        return oom("SourceFile");
    }

    TestBatch oom(String sourceFile) {
        String stack =
                "java.lang.OutOfMemoryError: " + LARGE + "\n\tat " + packageName + ".d.e(" + sourceFile + ":2)\n";
        return new TestBatch().version(version).event("ooms", "stackTrace", stack);
    }

    public Api.Response upload(TestApp app) {
        return upload(app, mapping());
    }

    Api.Response upload(TestApp app, Object body) {
        return upload(app, "", body);
    }

    Api.Response upload(TestApp app, String parameters, Object body) {
        return app.api()
                .admin(
                        "PUT",
                        app.path("mappings/" + URLEncoder.encode(version, UTF_8).replace("+", "%20") + parameters),
                        body);
    }
}
