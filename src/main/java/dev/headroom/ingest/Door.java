package dev.headroom.ingest;

import dev.headroom.apps.App;
import dev.headroom.http.Body;
import dev.headroom.http.Refusal;
import dev.headroom.http.Reply;
import java.util.concurrent.CompletableFuture;

/** A format that devices post with an ingest key. {@link DoorServlet} does the HTTP around it. */
public interface Door {
    /** Refuses a media type that it doesn't read. The type is in lower case without parameters, and may be empty. */
    void checkType(String mediaType);

    /** Completes once what the body holds is committed. */
    CompletableFuture<Reply> accept(App app, Body body, String mediaType);

    default Reply refuse(Refusal refusal, String mediaType) {
        return refusal.reply();
    }
}
