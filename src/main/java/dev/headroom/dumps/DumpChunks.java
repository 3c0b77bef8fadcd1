package dev.headroom.dumps;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Dump files in PostgreSQL. Each chunk is a statement of its own, so no connection waits for a slow peer. */
@Component
class DumpChunks {
    static final int CHUNK_BYTES = 256 << 10;

    /** Fast uploads must leave the pool's other connections to the rollups and to management. */
    private final Semaphore writers = new Semaphore(3, true);

    private final JdbcClient jdbc;

    DumpChunks(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Adds to an upload and renews its lease. False if it has been cleaned up meanwhile. */
    boolean append(UUID id, byte[] bytes) {
        writers.acquireUninterruptibly();
        try {
            return jdbc.sql("""
                    with grown as (
                        update heap_dumps set uploaded_bytes = uploaded_bytes + :length, held_until = default
                        where id = :id returning uploaded_bytes)
                    insert into dump_chunks select :id, uploaded_bytes - :length, :bytes from grown""")
                            .param("id", id)
                            .param("length", bytes.length)
                            .param("bytes", bytes)
                            .update()
                    == 1;
        } finally {
            writers.release();
        }
    }

    /** The file as it was sent. Trouble with the database is unchecked, and so never taken for a damaged file. */
    InputStream open(UUID id, long size) {
        return new InputStream() {
            private InputStream chunk = InputStream.nullInputStream();
            private long position;

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (chunk.available() == 0 && position < size) {
                    chunk = new ByteArrayInputStream(chunkAt(id, position));
                }
                int count = chunk.read(into, offset, length);
                position += Math.max(count, 0);
                return count;
            }

            @Override
            public int read() throws IOException {
                byte[] one = readNBytes(1);
                return one.length == 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }
        };
    }

    boolean exist(UUID id) {
        return jdbc.sql("select exists (select from dump_chunks where dump_id = ?)")
                .param(id)
                .query(Boolean.class)
                .single();
    }

    void move(UUID from, UUID to) {
        jdbc.sql("update dump_chunks set dump_id = ? where dump_id = ?")
                .params(to, from)
                .update();
    }

    void delete(UUID id) {
        jdbc.sql("delete from dump_chunks where dump_id = ?").param(id).update();
    }

    private byte[] chunkAt(UUID id, long position) {
        return jdbc.sql("select bytes from dump_chunks where dump_id = ? and position = ?")
                .params(id, position)
                .query((row, i) -> row.getBytes(1))
                .single();
    }
}
