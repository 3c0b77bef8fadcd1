package dev.headroom.dumps;

import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.repository.CrudRepository;
import org.springframework.transaction.annotation.Transactional;

interface DumpRepository extends CrudRepository<DumpRow, UUID> {
    /** What the app of a row called {@code app} has added since {@code :since}. Even a failed dump leaves a row. */
    String STORED_BYTES = """
            (select coalesce(sum(greatest(result_bytes, 65536)), 0) from heap_dumps
             where app_number = app.app_number and finished_at > :since)""";

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<DumpRow> findByIdAndAppNumber(UUID id, int appNumber);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<DumpRow> findByIdAndSessionKey(UUID id, UUID sessionKey);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<DumpRow> findByIdAndStatus(UUID id, DumpStatus status);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<DumpRow> findByIdAndHolder(UUID id, UUID holder);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<DumpRow> findByAppNumberAndSha256(int appNumber, String sha256);

    /**
     * The oldest job of the app that has had the least of the workers' time in the last hour. Were turns counted in
     * jobs, an app whose dumps each take ten minutes would leave another one job in ten minutes. An app past its daily
     * limit only finishes the jobs whose results are stored already.
     */
    @NativeQuery("""
            with turns as materialized (
                select app_number,
                       (select coalesce(sum(worked), '0') from heap_dumps
                        where app_number = app.app_number and worked_at > now() - interval '1 h') as worked,
                       :dailyLimit >""" + STORED_BYTES + """
                       as has_room
                from (select distinct app_number from heap_dumps where finished_at is null) app)
            select d.* from heap_dumps d join turns using (app_number)
            where finished_at is null and (status = 'QUEUED' or status = 'ANALYSING' and held_until < now())
              and (has_room or leaks_session_key is not null)
            order by turns.worked, received_at
            limit 1 for update of d skip locked""")
    Optional<DumpRow> lockNext(Instant since, long dailyLimit);

    @NativeQuery("select " + STORED_BYTES + " from (select :appNumber as app_number) app")
    long storedBytes(int appNumber, Instant since);

    @Modifying(flushAutomatically = true)
    @NativeQuery("update heap_dumps set worked_at = now() where id = :id")
    void startWork(UUID id);

    /** Renews the lease, and counts the time since the last renewal as worked. */
    @Transactional
    @Modifying(flushAutomatically = true)
    @NativeQuery("""
            update heap_dumps
            set held_until = now() + :seconds * interval '1 s', worked = worked + (now() - worked_at), worked_at = now()
            where id = :id and holder = :holder""")
    int hold(UUID id, UUID holder, long seconds);

    /** A tiny dump counts as a mebibyte, since it costs a JVM's start all the same. */
    @NativeQuery(
            "select coalesce(sum(greatest(uploaded_bytes, 1048576)), 0) from heap_dumps where app_number = :appNumber and finished_at is null and id <> :except")
    long queuedBytes(int appNumber, UUID except);

    @Transactional
    @Modifying
    @NativeQuery("delete from heap_dumps where id = :id and status = 'UPLOADING'")
    void deleteIfUploading(UUID id);
}
