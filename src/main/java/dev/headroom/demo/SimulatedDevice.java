package dev.headroom.demo;

import dev.headroom.telemetry.DeviceClass;
import java.util.Map;
import java.util.SplittableRandom;

/** A made-up install. The same number always gives the same device. */
record SimulatedDevice(int install, long growthLimit, int apiLevel, long ramBytes, String model) {
    static final int INSTALLS = 6000;

    static SimulatedDevice of(int install) {
        var random = new SplittableRandom(install);
        double draw = random.nextDouble();
        int limitMib = draw < 0.15 ? 192 : draw < 0.6 ? 256 : draw < 0.72 ? 384 : 512;
        int ramGib = limitMib / 64 - random.nextInt(2);
        return new SimulatedDevice(
                install,
                limitMib * DeviceClass.MIB,
                25 + limitMib / 85 + random.nextInt(5),
                ramGib * 960L * DeviceClass.MIB,
                "Sim " + limitMib / 64 + (char) ('A' + random.nextInt(6)));
    }

    Map<String, Object> json() {
        return Map.of(
                "installId",
                "install-" + install,
                "manufacturer",
                "Simulated",
                "model",
                model,
                "apiLevel",
                apiLevel,
                "ramBytes",
                ramBytes);
    }
}
