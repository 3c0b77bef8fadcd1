package dev.headroom.recaps;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import dev.headroom.query.Window;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The cells of one hour or day, by cohort and topic.
 *
 * <p>Its bytes are a list of texts, and then each cohort: its three values, the number of its cells, and for each cell
 * its topic, its length and its figures.
 */
public final class Recap<C extends RecapCell> {
    private final RecapSubject<C> subject;
    private final Cells<RecapCohort, C> cells;

    Recap(RecapSubject<C> subject) {
        this.subject = subject;
        cells = new Cells<>(subject::newCell);
    }

    public C cell(RecapCohort cohort, String topic) {
        return cells.cell(cells.topicsOf(cohort), topic);
    }

    public Map<RecapCohort, Map<String, C>> byCohort() {
        return cells.byGroup();
    }

    void addRows(int app, Instant hour) {
        subject.addRows(app, new Window(hour, hour.plus(1, ChronoUnit.HOURS)), this);
    }

    void add(byte[] stored) {
        addTo(cells, stored, cohort -> cohort, topic -> true);
    }

    /** Adds the wanted cells of a stored recap to their groups. A cohort without a group is left out. */
    static <G, C extends RecapCell> void addTo(
            Cells<G, C> sums, byte[] stored, CohortGroups<G> groups, Predicate<String> wanted) {
        try {
            var in = new RecapInput(CodedInputStream.newInstance(stored), new ArrayList<>());
            for (long left = in.number(); left > 0; left--) {
                in.names().add(in.bytes().readString());
            }
            while (!in.bytes().isAtEnd()) {
                G group = groups.of(new RecapCohort(in.name(), in.name(), in.name()));
                Map<String, C> topics = group == null ? null : sums.topicsOf(group);
                for (long left = in.number(); left > 0; left--) {
                    String topic = in.name();
                    int length = (int) in.number();
                    if (topics != null && wanted.test(topic)) {
                        sums.cell(topics, topic).addFrom(in);
                    } else {
                        in.bytes().skipRawBytes(length);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty where it has no cells. */
    byte[] toBytes() {
        if (byCohort().isEmpty()) {
            return new byte[0];
        }
        try {
            Map<String, Integer> names = new LinkedHashMap<>();
            byte[] cohorts = cohortsAsBytes(names);
            var whole = new ByteArrayOutputStream();
            CodedOutputStream out = CodedOutputStream.newInstance(whole);
            out.writeUInt32NoTag(names.size());
            for (String name : names.keySet()) {
                out.writeStringNoTag(name);
            }
            out.writeRawBytes(cohorts);
            out.flush();
            return whole.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] cohortsAsBytes(Map<String, Integer> names) throws IOException {
        var all = new ByteArrayOutputStream();
        var out = new RecapOutput(CodedOutputStream.newInstance(all), names);
        var figures = new ByteArrayOutputStream();
        var figuresOut = new RecapOutput(CodedOutputStream.newInstance(figures), names);
        for (Map.Entry<RecapCohort, Map<String, C>> own : byCohort().entrySet()) {
            RecapCohort cohort = own.getKey();
            for (String value : List.of(cohort.deviceClass(), cohort.appVersion(), cohort.environment())) {
                out.name(value);
            }
            out.number(own.getValue().size());
            for (Map.Entry<String, C> cell : own.getValue().entrySet()) {
                figures.reset();
                cell.getValue().writeTo(figuresOut);
                figuresOut.bytes().flush();
                out.name(cell.getKey());
                out.bytes().writeByteArrayNoTag(figures.toByteArray());
            }
        }
        out.bytes().flush();
        return all.toByteArray();
    }
}
