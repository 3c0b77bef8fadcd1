package dev.headroom.demo;

import dev.headroom.telemetry.DeviceClass;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A made-up install. The same number always gives the same device. */
record SimulatedDevice(int install, long growthLimit, int apiLevel, long ramBytes, String manufacturer, String model) {
    static final int INSTALLS = 6000;

    private static final List<String> MAKERS = List.of("Acme", "Acme", "Bolt", "Bolt", "Cirrus", "Dune");
    private static final List<Integer> API_LEVELS = List.of(28, 29, 30, 31, 33, 33, 34, 34, 34, 35, 35, 36);

    static SimulatedDevice of(int install) {
        var random = new SplittableRandom(install);
        double draw = random.nextDouble();
        int limitMib = draw < 0.15 ? 192 : draw < 0.6 ? 256 : draw < 0.72 ? 384 : 512;
        int ramGib = limitMib / 64 - random.nextInt(2);
        int line = random.nextInt(MAKERS.size());
        // Larger devices are newer.
        int oldest = limitMib / 128 - 1;
        return new SimulatedDevice(
                install,
                limitMib * DeviceClass.MIB,
                API_LEVELS.get(oldest + random.nextInt(API_LEVELS.size() - 3)),
                ramGib * 960L * DeviceClass.MIB,
                MAKERS.get(line),
                "Sim " + limitMib / 64 + (char) ('A' + line));
    }

    /** One maker's devices report a low-memory kill as a SIGKILL. */
    boolean reportsLowMemoryKills() {
        return !manufacturer.equals("Dune");
    }

    Map<String, Object> json() {
        return Map.of(
                "installId", "install-" + install,
                "manufacturer", manufacturer,
                "model", model,
                "apiLevel", apiLevel,
                "ramBytes", ramBytes,
                "reportsLowMemoryKills", reportsLowMemoryKills());
    }
}
