package dev.headroom.benchmark;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.StringReader;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import javax.xml.parsers.DocumentBuilderFactory;
import leakcanary.KeyedWeakReference;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;
import org.yaml.snakeyaml.Yaml;

/**
 * A program that keeps many parsed feeds, leaks a few, and has the JVM dump it. Libraries build the objects, so their
 * shapes were not chosen with the analysis in mind. Arguments: the file, a {@link Filling} and the number of feeds.
 */
public final class DumpedProgram {
    private static final int ENTRIES = 200;

    /** What fills the heap. */
    enum Filling {
        /** Linked maps, lists and strings. Few of them lead to a leak. */
        YAML,
        /** The JDK's DOM, whose nodes are linked in all directions. Few documents are leaks. */
        XML,
        /** The same, with a few large documents that all leak. Each node holds its document, as a view its Context. */
        LEAKED_XML
    }

    static final List<Object> FEEDS = new ArrayList<>();
    static final List<KeyedWeakReference> WATCHED = new ArrayList<>();

    private static final SplittableRandom RANDOM = new SplittableRandom(1);

    private DumpedProgram() {}

    public static void main(String[] args) throws Exception {
        fill(Filling.valueOf(args[1]), Integer.parseInt(args[2]));
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(args[0], true);
    }

    private static void fill(Filling filling, int feeds) throws Exception {
        int leaks = filling == Filling.LEAKED_XML ? 20 : 3;
        int kept = filling == Filling.LEAKED_XML ? leaks : feeds;
        for (int i = 0; i < kept; i++) {
            Object feed = filling == Filling.YAML ? yaml() : xml(ENTRIES * feeds / kept);
            FEEDS.add(feed);
            if (i < leaks) {
                WATCHED.add(new KeyedWeakReference(feed, "feed-" + i));
            }
        }
    }

    private static Object yaml() {
        var text = new StringBuilder();
        for (int i = 0; i < ENTRIES; i++) {
            text.append("- {id: %d, title: %s, tags: [%s, %s], author: {name: %s}}\n"
                    .formatted(RANDOM.nextLong(), words(8), words(1), words(1), words(2)));
        }
        return new Yaml().load(text.toString());
    }

    private static Document xml(int entries) throws Exception {
        var text = new StringBuilder("<feed>");
        for (int i = 0; i < entries; i++) {
            text.append("<entry id='%d'><title>%s</title><tag term='%s'/><author><name>%s</name></author></entry>"
                    .formatted(RANDOM.nextLong(), words(8), words(1), words(2)));
        }
        var parsers = DocumentBuilderFactory.newDefaultInstance();
        parsers.setFeature("http://apache.org/xml/features/dom/defer-node-expansion", false);
        return parsers.newDocumentBuilder().parse(new InputSource(new StringReader(text + "</feed>")));
    }

    private static String words(int most) {
        return "word ".repeat(RANDOM.nextInt(most)) + "w" + RANDOM.nextInt(100_000);
    }
}
