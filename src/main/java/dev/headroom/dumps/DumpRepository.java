package dev.headroom.dumps;

import jakarta.persistence.LockModeType;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.repository.CrudRepository;
import org.springframework.transaction.annotation.Transactional;

interface DumpRepository extends CrudRepository<DumpRow, UUID> {
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<DumpRow> findByIdAndStatus(UUID id, DumpStatus status);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<DumpRow> findByIdAndHolder(UUID id, UUID holder);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<DumpRow> findByAppNumberAndSha256(int appNumber, String sha256);

    /** Apps take turns, so that one's long queue does not hold up the others. */
    @NativeQuery("""
            select * from heap_dumps d
            where finished_at is null and (status = 'QUEUED' or status = 'ANALYSING' and held_until < now())
            order by (select max(finished_at) from heap_dumps where app_number = d.app_number) nulls first, received_at
            limit 1 for update skip locked""")
    Optional<DumpRow> lockNext();

    @Transactional
    @Modifying(flushAutomatically = true)
    @NativeQuery(
            "update heap_dumps set held_until = now() + :seconds * interval '1 s' where id = :id and holder = :holder")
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
