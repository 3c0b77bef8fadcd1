package dev.headroom.http;

import jakarta.servlet.ServletException;
import java.io.IOException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.coyote.AbstractProtocol;
import org.springframework.http.HttpHeaders;

/**
 * Keeps half of the connections for requests that are under way. An idle one stays open for over a minute, as load
 * balancers need. But a phone posts once and leaves its own open, so a few dozen a second would use up all of them.
 */
final class CrowdedConnections extends ValveBase {
    CrowdedConnections() {
        super(true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
        if (request.getConnector().getProtocolHandler() instanceof AbstractProtocol<?> protocol
                && protocol.getConnectionCount() > protocol.getMaxConnections() / 2) {
            response.setHeader(HttpHeaders.CONNECTION, "close");
        }
        getNext().invoke(request, response);
    }
}
