package dev.headroom.notifications;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.client5.http.DnsResolver;

/**
 * Refuses the hosts that have a link-local address, which is where clouds hand a machine its credentials. The HTTP
 * client connects to just the addresses that this returns, so a name can't change its meaning after the check.
 */
record LinkLocalGuard(DnsResolver names) implements DnsResolver {
    /** In hexadecimal: the IPv6 addresses that carry one of 169.254.0.0/16, and the one of AWS's metadata service. */
    private static final Pattern STANDS_FOR_LINK_LOCAL = Pattern.compile("""
            0{16} (0{8} | 0000ffff | ffff0000) a9fe .{4}  # compatible, mapped and translated
            | 0064ff9b .{16} a9fe .{4}                    # NAT64
            | 2002 a9fe .{24}                             # 6to4
            | fd000ec2 0{21} 254""", Pattern.COMMENTS);

    static final class LinkLocalHost extends UnknownHostException {
        LinkLocalHost(String host) {
            super(host + " has a link-local address, to which Headroom sends nothing.");
        }
    }

    @Override
    public InetAddress[] resolve(String host) throws UnknownHostException {
        InetAddress[] addresses = names.resolve(host);
        if (Stream.of(addresses).anyMatch(LinkLocalGuard::isLinkLocal)) {
            throw new LinkLocalHost(host);
        }
        return addresses;
    }

    @Override
    public String resolveCanonicalHostname(String host) {
        return host;
    }

    private static boolean isLinkLocal(InetAddress address) {
        return address.isLinkLocalAddress()
                || STANDS_FOR_LINK_LOCAL
                        .matcher(HexFormat.of().formatHex(address.getAddress()))
                        .matches();
    }
}
