package dev.headroom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.telemetry.Events;
import dev.headroom.telemetry.HeapSnapshot;
import dev.headroom.telemetry.Session;
import dev.headroom.testing.Api;
import dev.headroom.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** JSONEachRow into a Buffer table, which answers from memory. Each row carries its session's dimensions. */
final class ClickHouseTarget implements Target {
    /** The columns that each workload fills. An unused one would cost time and disk. */
    static final String MIXED = """
            foreground UInt8, cause String, pauseMicros UInt32, totalMicros UInt32, freedBytes UInt64, usedAfterBytes UInt64""";

    static final String PHONES = """
            install String, build String, checkout String, tier String, state String, nativeBytes UInt64, anonBytes UInt64,
            virtualBytes UInt64, threads UInt16, elapsedMillis UInt32, count UInt16, timeMillis UInt32, blockingCount UInt16,
            blockingTimeMillis UInt32, allocatedBytes UInt64""";

    final PeerProcess server;

    ClickHouseTarget(Path folder, String columns) throws IOException {
        int port = Programs.freePort();
        Path configuration =
                Files.writeString(Files.createDirectories(folder).resolve("config.xml"), """
                <yandex>
                  <logger><level>error</level><console>1</console></logger>
                  <listen_host>127.0.0.1</listen_host><http_port>%d</http_port>
                  <path>%s/data/</path><mark_cache_size>5368709120</mark_cache_size>
                  <keep_alive_timeout>60</keep_alive_timeout><max_concurrent_queries>200</max_concurrent_queries>
                  <users_config>config.xml</users_config>
                  <profiles><default/></profiles><quotas><default/></quotas>
                  <users><default><password/><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota></default></users>
                </yandex>""".formatted(port, folder));
        server = new PeerProcess(
                folder, port, "/ping", Programs.find("clickhouse-server"), "--config-file=" + configuration);
        sql("""
                create table stored (session String, version String, class UInt16, api UInt8, model String, at UInt64,
                    usedBytes UInt64, committedBytes UInt64, screen String, %s)
                engine = MergeTree order by (class, version, session, at)""".formatted(columns));
        sql(
                "create table events as stored engine = Buffer(default, stored, 16, 10, 100, 10000, 1000000, 10000000, 100000000)");
    }

    @Override
    public String name() {
        return "ClickHouse " + sql("select version()");
    }

    @Override
    public String url() {
        return server.api.url();
    }

    @Override
    public String path() {
        return "/?query=insert+into+events+format+JSONEachRow";
    }

    @Override
    public String head(Session session) {
        return "'session':'\t','version':'%s','class':%s,'api':%s,'model':'%s'"
                .replace('\'', '"')
                .formatted(
                        session.appVersion(),
                        session.growthLimitBytes() >> 20,
                        session.device().apiLevel(),
                        session.device().model());
    }

    @Override
    public String block(Events events) {
        return Stream.concat(
                        events.heapSnapshots().stream().map(BatchTarget::fields),
                        events.gcEvents().stream().map(BatchTarget::fields))
                .map(fields -> "{\t,"
                        + fields.replace(":true", ":1").replace(":false", ":0").replace('\'', '"') + "}\\n")
                .collect(Collectors.joining());
    }

    @Override
    public String phoneBatch(Session session, List<HeapSnapshot> snapshots, boolean inColumns) {
        return PhoneJson.flatRows(session, snapshots);
    }

    /** Of its table on disk, once all parts are merged. */
    long storedBytes() {
        sql("optimize table events");
        sql("optimize table stored final");
        return Long.parseLong(sql("select sum(bytes_on_disk) from system.parts where active and table = 'stored'"));
    }

    @Override
    public OptionalLong visibleEvents() {
        return OptionalLong.of(Long.parseLong(sql("select count() from events")));
    }

    private String sql(String statement) {
        Api.Response response = server.api.send("POST", "/", null, statement);
        assertThat(response.status()).as(response.body()).isEqualTo(200);
        return response.body().strip();
    }

    @Override
    public void close() {
        server.close();
    }
}
