package dev.headroom.access;

import dev.headroom.http.PublicUrl;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Optional;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.stereotype.Component;
import org.springframework.web.util.WebUtils;

/** Sign-in's cookies. No script can read them, and over HTTPS no other host of the same domain can set them. */
@Component
final class Cookies {
    /** What a cookie is for, and whether a browser sends it along when it comes from another site. */
    enum Purpose {
        /** Must be there when the provider sends the browser back. */
        ATTEMPT("headroom-attempt", "Lax"),
        /** Only Headroom's own pages need it. */
        SIGN_IN("headroom", "Strict");

        private final String name;
        private final String sameSite;

        Purpose(String name, String sameSite) {
            this.name = name;
            this.sameSite = sameSite;
        }
    }

    private final boolean https;

    Cookies(PublicUrl publicUrl) {
        https = publicUrl.origin().orElse("").startsWith("https:");
    }

    Optional<String> read(Purpose purpose, HttpServletRequest request) {
        return Optional.ofNullable(WebUtils.getCookie(request, nameOf(purpose))).map(Cookie::getValue);
    }

    void write(Purpose purpose, String value, Duration lifetime, HttpServletResponse response) {
        ResponseCookie cookie = ResponseCookie.from(nameOf(purpose), value)
                .path("/")
                .maxAge(lifetime)
                .httpOnly(true)
                .secure(https)
                .sameSite(purpose.sameSite)
                .build();
        response.addHeader(HttpHeaders.SET_COOKIE, cookie.toString());
    }

    void clear(Purpose purpose, HttpServletResponse response) {
        write(purpose, "", Duration.ZERO, response);
    }

    private String nameOf(Purpose purpose) {
        return (https ? "__Host-" : "") + purpose.name;
    }
}
