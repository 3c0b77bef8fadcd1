package dev.headroom.advice;

import dev.headroom.rollup.Query;
import java.util.List;

/** Some related rules. Each stays silent on too little data. */
interface Rules {
    /** What they find in a query's device classes. The query is grouped by device class. */
    List<Finding> find(Query query, List<Scope> classes);
}
