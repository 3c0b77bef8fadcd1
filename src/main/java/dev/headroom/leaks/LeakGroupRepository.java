package dev.headroom.leaks;

import java.time.Instant;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.NativeQuery;

interface LeakGroupRepository extends JpaRepository<LeakGroupRow, LeakGroupRow.Key> {
    /** The clock that versions are stamped by. Replicas' own clocks may disagree. */
    @NativeQuery("select clock_timestamp()")
    Instant now();
}
