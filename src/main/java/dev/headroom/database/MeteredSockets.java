package dev.headroom.database;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Tells a {@link Reading} how much the database sends it. The driver takes in a whole result before it shows the first
 * row, so only its socket sees that in time. The driver makes this class by name, and connects its sockets itself.
 */
public final class MeteredSockets extends SocketFactory {
    @Override
    public Socket createSocket() {
        return new Socket() {
            @Override
            public InputStream getInputStream() throws IOException {
                return new ProxyInputStream(super.getInputStream()) {
                    @Override
                    protected void afterRead(int bytes) throws IOException {
                        Reading reading = Reading.current();
                        // A cancellation reads only the end of a stream, and must not wait for room.
                        if (reading != null && bytes > 0) {
                            reading.received(bytes);
                        }
                    }
                };
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }
}
