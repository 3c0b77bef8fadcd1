package dev.headroom.findings;

import dev.headroom.query.Query;
import java.util.List;

/** Some related rules. Each stays silent on too little data. */
interface RuleSet {
    /** What they find in a query's device classes. The query is grouped by device class. */
    List<Finding> find(Query query, List<FleetSlice> classes);
}
