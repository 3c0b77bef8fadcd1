package dev.headroom.dumps;

import dev.headroom.apps.App;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import org.springframework.stereotype.Component;

/** Takes a dump from within this process, by the way that an app's upload takes once HTTP is done with it. */
@Component
public class DumpDoor {
    private final Uploads uploads;

    DumpDoor(Uploads uploads) {
        this.uploads = uploads;
    }

    /** Returns once the dump is queued. */
    public void store(App app, DumpSource source, byte[] dump, Instant receivedAt) {
        Upload upload = uploads.begin(app, source, false, dump.length, receivedAt);
        try {
            for (var body = new ByteArrayInputStream(dump); body.available() > 0; ) {
                upload.readFrom(body);
            }
            upload.finish().join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            upload.end();
        }
    }
}
