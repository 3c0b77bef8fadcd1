package dev.headroom.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Requests that no HTTP client would send, such as one that stops halfway. They stay open until their test ends. */
public final class RawRequests implements AfterEachCallback {
    private final Api api;
    private final List<Socket> sockets = new ArrayList<>();

    public RawRequests(Api api) {
        this.api = api;
    }

    public Socket send(String text) throws IOException {
        URI url = URI.create(api.url());
        var socket = new Socket(url.getHost(), url.getPort());
        sockets.add(socket);
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    /** Sends the head of a request, and leaves its body to the caller. */
    public Socket begin(String method, String path, String token, long declaredBytes) throws IOException {
        return send("%s %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
                .formatted(method, path, token, declaredBytes));
    }

    /** In the order in which they were sent. */
    public Socket get(int index) {
        return sockets.get(index);
    }

    public static int statusOf(Socket socket) throws IOException {
        String start = new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
        return Integer.parseInt(start.substring("HTTP/1.1 ".length()));
    }

    public void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        hangUp();
    }
}
