package dev.headroom.incidents;

import static dev.headroom.query.Dimension.API_LEVEL;
import static dev.headroom.query.Dimension.APP_VERSION;
import static dev.headroom.query.Dimension.BUILD;
import static dev.headroom.query.Dimension.DEVICE_CLASS;
import static dev.headroom.query.Dimension.MANUFACTURER;
import static dev.headroom.query.Dimension.MODEL;
import static dev.headroom.query.Dimension.PROCESS;
import static dev.headroom.query.Dimension.RAM_TIER;

import dev.headroom.query.Dimension;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Simulated days of a random fleet, in which nothing goes wrong until a cause is planted. They are full of decoys:
 *
 * <ul>
 *   <li>Traffic and risk both follow the time of day, and the risk drifts from day to day.
 *   <li>Small heaps die up to twelve times as often as large ones, and each model and install has a risk of its own.
 *   <li>From some hour on, a campaign brings five times as many sessions from the small heaps.
 *   <li>A harmless version rolls out, and a harmless flag is turned on for a part of the fleet.
 *   <li>The sync process dies six times as often for two hours of every night.
 *   <li>One install crashes 80 times in a row.
 *   <li>Maker, model, class, RAM, API level and the checkout experiment all correlate.
 * </ul>
 */
final class SimulatedHistory {
    static final Dimension CHECKOUT = Dimension.attribute("checkout");
    static final Dimension PLAYER = Dimension.attribute("player");
    static final List<Dimension> DIMENSIONS = List.of(
            DEVICE_CLASS, APP_VERSION, BUILD, API_LEVEL, PROCESS, RAM_TIER, MANUFACTURER, MODEL, CHECKOUT, PLAYER);

    private static final List<String> MAKERS = List.of("Acme", "Bolt", "Cirrus", "Dyna", "Ember", "Fjord", "Gale");
    private static final List<String> CLASSES = List.of("128M", "192M", "256M", "384M", "512M");
    private static final List<String> RAM = List.of("2G", "3G", "4G", "6G", "8G", "12G");
    private static final double[] RISK_OF_CLASS = {3.6, 2, 1, 0.5, 0.3};
    private static final int MODELS = 60;

    /** {@code values} are those of {@link #DIMENSIONS}. */
    static final class Session {
        final int hour;
        final List<String> values;
        final String install;
        final double risk;
        boolean died;

        Session(int hour, List<String> values, String install, double risk, boolean died) {
            this.hour = hour;
            this.values = values;
            this.install = install;
            this.risk = risk;
            this.died = died;
        }

        String value(Dimension dimension) {
            return values.get(DIMENSIONS.indexOf(dimension));
        }

        boolean isIn(Map<Dimension, String> slice) {
            return slice.entrySet().stream()
                    .allMatch(term -> value(term.getKey()).equals(term.getValue()));
        }
    }

    /** {@code usualDeaths} are those that its sessions would have had anyway. */
    record Cause(Map<Dimension, String> where, Stretch stretch, double usualDeaths) {}

    private record Model(String name, int maker, int heap, int ram, int oldestApi, double risk) {}

    private record Install(String id, Model model, int api, String checkout, double eagerness, double risk) {}

    final int hours;
    final List<Session> sessions = new ArrayList<>();

    /** When version 2.0 starts to spread. */
    final int rolloutAt;

    private final SplittableRandom random;
    private final int flagAt;

    SimulatedHistory(long seed, int days, int sessionCount) {
        random = new SplittableRandom(seed);
        hours = 24 * days;
        rolloutAt = random.nextInt(Math.max(36, hours - 120), hours - 12);
        flagAt = random.nextInt(30, hours);
        List<Model> models = IntStream.range(0, MODELS).mapToObj(this::model).toList();
        List<Install> installs = IntStream.range(0, sessionCount / 6)
                .mapToObj(i -> install(i, models.get((int) (MODELS * Math.pow(random.nextDouble(), 1.7)))))
                .toList();
        addTraffic(installs, (double) sessionCount / hours);
        Install looping = installs.get(0);
        int loopAt = random.nextInt(30, hours - 3);
        for (int i = 0; i < 80; i++) {
            int hour = loopAt + i / 30;
            sessions.add(new Session(hour, values(looping, hour, "main"), looping.id(), 0, true));
        }
    }

    /** Kills so many more sessions of a slice in a stretch. A bug strikes all alike, and more memory the weak first. */
    Cause plant(Map<Dimension, String> where, Stretch stretch, int excess) {
        List<Session> struck = in(where, stretch);
        boolean alike = random.nextBoolean();
        // Sorting by exponential draws picks without replacement, each in proportion to its weight.
        Map<Session, Double> order = new HashMap<>();
        struck.forEach(session -> order.put(session, random.nextExponential() / (alike ? 1 : session.risk)));
        struck.stream()
                .filter(session -> !session.died)
                .sorted(Comparator.comparing(order::get))
                .limit(excess)
                .forEach(session -> session.died = true);
        return new Cause(where, stretch, usualDeaths(struck));
    }

    /**
     * Plants a cause of one to three random terms in the last hours, if the fleet has a slice that fits.
     *
     * @param length in hours, or 0 for any of up to a day and a half
     */
    Optional<Cause> plantAnywhere(int length, int excess, double minUsualDeaths, double maxUsualDeaths) {
        for (int attempt = 0; attempt < 2000; attempt++) {
            var stretch = new Stretch(hours - (length > 0 ? length : random.nextInt(2, 37)), hours);
            List<Session> during = in(Map.of(), stretch);
            Session example = during.get(random.nextInt(during.size()));
            List<Dimension> dimensions = new ArrayList<>(DIMENSIONS);
            Collections.shuffle(dimensions, new Random(random.nextLong()));
            Map<Dimension, String> where = new HashMap<>();
            dimensions
                    .subList(0, random.nextInt(1, 4))
                    .forEach(dimension -> where.put(dimension, example.value(dimension)));
            List<Session> struck =
                    during.stream().filter(session -> session.isIn(where)).toList();
            double usual = usualDeaths(struck);
            if (struck.size() >= 2 * excess && usual >= minUsualDeaths && usual <= maxUsualDeaths) {
                return Optional.of(plant(where, stretch, excess));
            }
        }
        return Optional.empty();
    }

    List<Session> in(Map<Dimension, String> where, Stretch stretch) {
        return sessions.stream()
                .filter(session -> stretch.contains(session.hour) && session.isIn(where))
                .toList();
    }

    /** Whether a description picks the very sessions of a cause. A model, for one, implies its maker. */
    boolean isExactly(Cause cause, Map<Dimension, String> where) {
        return in(where, cause.stretch()).equals(in(cause.where(), cause.stretch()));
    }

    private static double usualDeaths(List<Session> sessions) {
        return sessions.stream().mapToDouble(session -> session.risk).sum();
    }

    private Model model(int number) {
        int maker = number < MAKERS.size() ? number : (int) (MAKERS.size() * Math.pow(random.nextDouble(), 1.5));
        int heap = Math.min(CLASSES.size() - 1, maker % 3 + random.nextInt(3));
        return new Model(
                MAKERS.get(maker).charAt(0) + "-" + number,
                maker,
                heap,
                heap + random.nextInt(2),
                30 + heap / 2 + random.nextInt(2),
                RISK_OF_CLASS[heap] * Math.exp(0.3 * random.nextGaussian()));
    }

    private Install install(int number, Model model) {
        return new Install(
                "install-" + number,
                model,
                model.oldestApi() + random.nextInt(3),
                random.nextDouble() < (model.maker() % 2 == 0 ? 0.7 : 0.2) ? "B" : "A",
                random.nextDouble(),
                model.risk() * Math.exp(0.6 * random.nextGaussian() - 0.18));
    }

    private void addTraffic(List<Install> installs, double sessionsAnHour) {
        double usualRisk = random.nextDouble(0.003, 0.015);
        int campaignAt = random.nextInt(30, hours);
        int clock = random.nextInt(24);
        double drift = 1;
        for (int hour = 0; hour < hours; hour++) {
            int hourOfDay = (hour + clock) % 24;
            drift = hourOfDay == 0 ? Math.exp(0.07 * random.nextGaussian()) : drift;
            double evening = Math.cos((hourOfDay - 20) * Math.PI / 12);
            // Installs are drawn five times too often, and all but the campaign's are then thinned.
            for (int i = 0; i < 5 * sessionsAnHour * (1 + 0.7 * evening); i++) {
                Install install = installs.get(random.nextInt(installs.size()));
                if ((hour >= campaignAt && install.model().heap() == 0) || random.nextInt(5) == 0) {
                    boolean sync = random.nextInt(8) == 0;
                    double night = sync && (hourOfDay == 3 || hourOfDay == 4) ? 6 : 1;
                    double risk = usualRisk * install.risk() * drift * night * (1 + 0.5 * evening);
                    List<String> values = values(install, hour, sync ? ":sync" : "main");
                    sessions.add(new Session(hour, values, install.id(), risk, random.nextDouble() < risk));
                }
            }
        }
    }

    private List<String> values(Install install, int hour, String process) {
        Model model = install.model();
        boolean updated = install.eagerness() < (hour - rolloutAt) / 72.0;
        String version = updated ? "2.0" : install.eagerness() > 0.8 ? "1.8" : "1.9";
        int number = install.id().hashCode();
        return List.of(
                CLASSES.get(model.heap()),
                version,
                version + (number % 3 == 0 ? "-arm32" : "-arm64"),
                String.valueOf(install.api()),
                process,
                RAM.get(model.ram()),
                MAKERS.get(model.maker()),
                model.name(),
                install.checkout(),
                hour >= flagAt && number % 4 == 0 ? "new" : "old");
    }
}
