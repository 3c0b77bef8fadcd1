package dev.headroom.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headroom.testing.Fleet;
import dev.headroom.testing.TestBatch;
import dev.headroom.testing.TestServer;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class InstallRateTest {
    private final Fleet fleet = new Fleet();

    @Test
    void anInstallCountsOnce_overDaysVersionsAndBatches() {
        var random = new Random(1);
        Set<Integer> all = new HashSet<>();
        Set<Integer> onAcme = new HashSet<>();
        fleet.add(300, 0, batch -> {
            int install = random.nextInt(200);
            all.add(install);
            if (install % 3 == 0) {
                onAcme.add(install);
            }
            return batch.startedAt(Fleet.START - random.nextLong(4 * Fleet.DAY))
                    .version("1." + random.nextInt(3))
                    .set("device.installId", "install-" + install)
                    .set("device.manufacturer", install % 3 == 0 ? "Acme" : "Other Co");
        });
        fleet.app.store(
                new TestBatch("twice").set("device.installId", "twice").snapshotMib(10),
                new TestBatch("twice").snapshotMib(20),
                new TestBatch("without an install id"));

        assertThat(total("").get("installs").asInt()).isEqualTo(all.size() + 1);
        assertThat(total("&manufacturer=Acme").get("installs").asInt()).isEqualTo(onAcme.size());
    }

    @Test
    void aCrashLoopIsOneUser_andHoldsMostDeaths() {
        fleet.add(96, 2, batch -> batch);
        fleet.add(3, 0, TestBatch::killed);
        fleet.add(45, 45, batch -> batch.set("device.installId", "looping"));

        JsonNode rate = total("");
        assertThat(rate.get("installs").asInt()).isEqualTo(100);
        assertThat(rate.get("affectedInstalls").asInt()).isEqualTo(3);
        assertThat(rate.get("diedInstalls").asInt()).isEqualTo(6);
        assertThat(rate.get("installDeathRate").asDouble()).isEqualTo(0.06);
        assertThat(rate.get("worstInstallShare").asDouble()).isEqualTo(0.9);
        assertThat(rate.get("worstInstallId").asString()).isEqualTo("looping");
        assertThat(fleet.app.fleetMetrics())
                .filteredOn(line -> line.contains("window=\"7d\""))
                .anyMatch(line -> line.startsWith("headroom_install_death_ratio{") && line.endsWith(" 0.06"))
                .anyMatch(line -> line.startsWith("headroom_worst_install_ratio{") && line.endsWith(" 0.9"));
    }

    @Test
    void rollupsThatNeverKnewTheirInstallsLeaveThemOut() {
        fleet.add(5, 1, batch -> batch);
        total("");
        TestServer server = TestServer.shared();
        server.jdbc()
                .sql("update rollups set installs = null where app_number = ?")
                .param(server.stored(fleet.app).number())
                .update();
        fleet.add(5, 0, batch -> batch.startedAt(Fleet.START + Fleet.DAY));

        assertThat(total("").propertyNames()).contains("diedInstalls").doesNotContain("installs", "installDeathRate");
        assertThat(total("&from=" + (Fleet.START + Fleet.DAY)).get("installs").asInt())
                .isEqualTo(5);
    }

    private JsonNode total(String filters) {
        return fleet.get("oom-rate?groupBy=" + filters).at("/groups/0");
    }
}
