package dev.headroom.dumps;

import dev.headroom.apps.App;
import dev.headroom.dumps.Uploads.DumpReceipt;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Decides what becomes of a dump that is sent again. Its file is deleted after the analysis, so this is the one moment
 * at which a missing version, or a mapping that came late, can still change what the analysis finds.
 */
@Component
class RepeatedUploads {
    private final DumpChunks chunks;
    private final DumpResults results;
    private final LeakFiling leaks;

    RepeatedUploads(DumpChunks chunks, DumpResults results, LeakFiling leaks) {
        this.chunks = chunks;
        this.results = results;
        this.leaks = leaks;
    }

    /** The caller's transaction holds both rows, and deletes {@code copy} afterwards. */
    DumpReceipt merge(Upload upload, DumpRow earlier, DumpRow copy) {
        App app = upload.app;
        DumpSource stored = earlier.source();
        // Anyone who has the app can send with its key, so only a person may overrule what is stored.
        DumpSource merged = upload.byPerson ? copy.source().or(stored) : stored.or(copy.source());
        boolean corrected = !merged.equals(stored)
                || (earlier.status == DumpStatus.DONE && results.predatesMapping(earlier.id, earlier.ofBuild()));
        if (earlier.status == DumpStatus.FAILED) {
            // The cause may have been a cap that has been raised since.
            earlier.receivedAt = copy.receivedAt;
        }
        if (corrected || earlier.status == DumpStatus.FAILED) {
            if (earlier.hasResult()) {
                leaks.withdraw(app, earlier);
                results.delete(earlier.id);
                earlier.corrections++;
            }
            // A running analysis goes on reading its file until it finds that it has lost its claim.
            if (!chunks.exist(earlier.id)) {
                chunks.move(copy.id, earlier.id);
                earlier.uploadedBytes = copy.uploadedBytes;
            }
            earlier.queueAnew(app, merged);
        }
        List<String> ignored = copy.source().conflictsWith(merged);
        return new DumpReceipt(
                earlier.id,
                true,
                corrected,
                ignored.isEmpty()
                        ? null
                        : "This dump keeps the " + String.join(" and ", ignored)
                                + " that it was first sent with. To change that, send it as a maintainer.");
    }
}
