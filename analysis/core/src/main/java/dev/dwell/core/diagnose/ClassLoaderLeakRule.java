package dev.dwell.core.diagnose;

import dev.dwell.core.Units;
import dev.dwell.core.memory.JvmMemory;
import dev.dwell.core.memory.LiveSite;
import dev.dwell.core.memory.Trend;
import dev.dwell.core.profile.Frame;
import dev.dwell.core.profile.Signal;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** More and more class loaders of one kind outlive the collections that could have unloaded them. */
final class ClassLoaderLeakRule {
    static final String CODE = "class-loader-leak";
    static final Predicate<Frame> LOADS = Evidence.named("ClassLoader.<init>", "ClassLoader.defineClass");

    private static final String LEVEL = "classes.loaders";
    private static final int LEAST_LOADERS = 5;

    /** A program that loads more classes than this for each new loader may be starting, and filling its caches of code. */
    private static final int CLASSES_PER_LOADER = 20;

    private ClassLoaderLeakRule() {}

    static List<Finding> check(Evidence evidence) {
        return evidence.memory().stream()
                .flatMap(
                        jvm -> jvm.kinds(LEVEL).stream().flatMap(kind -> Stream.ofNullable(check(jvm, kind, evidence))))
                .limit(1)
                .toList();
    }

    private static @Nullable Finding check(JvmMemory jvm, String kind, Evidence evidence) {
        Trend trend = Trend.find(jvm.afterOldCollections(LEVEL + ":" + kind), LEAST_LOADERS);
        if (trend == null) {
            return null;
        }
        double classes =
                JvmMemory.growth(jvm.points("classes.loaded"), trend.from().nanos());
        if (Leak.isBrief(trend) && classes > CLASSES_PER_LOADER * trend.growth()) {
            return null;
        }
        List<Trend.Point> metaspace = jvm.partPoints(List.of("metaspace"));
        double bytesPerSecond = JvmMemory.growth(metaspace, trend.from().nanos())
                / ((jvm.last().endNanos() - trend.from().nanos()) / 1e9);
        Double limit = jvm.latest("memory.metaspace.max.bytes");
        Double left = limit == null || bytesPerSecond <= 0
                ? Leak.secondsLeft(jvm, bytesPerSecond)
                : Double.valueOf(Math.max(
                                0, limit - metaspace.get(metaspace.size() - 1).value())
                        / bytesPerSecond);
        String type = evidence.profile(Signal.NATIVE).holding(LOADS).size() > 0 ? Signal.NATIVE : Signal.HEAP;
        List<LiveSite> sites = LiveSite.steady(LiveSite.all(
                        evidence.profile(type).holding(LOADS),
                        evidence.app(),
                        frame -> frame.className().equals(kind)))
                .stream()
                .limit(1)
                .toList();
        String path = pathOf(kind, evidence);
        String headline = "Class loader leak: loaders of the class " + kind
                + (sites.isEmpty() ? "" : ", made in " + sites.get(0).place() + ",") + " are never unloaded.";
        String details = "They went from "
                + Units.count(Math.round(trend.from().value())) + " to "
                + Units.count(Math.round(trend.to().value())) + " in "
                + Leak.time(trend.seconds())
                + "."
                + (path == null ? "" : " They are held by " + path + ".")
                + (bytesPerSecond <= 0 ? "" : " Metaspace grows by " + Leak.rate(bytesPerSecond) + ".")
                + Leak.endInWords(left, limit == null ? "memory runs out" : "it is full");
        Finding finding = new Finding(
                        CODE,
                        Leak.severity(left),
                        headline,
                        details,
                        "Reuse one loader; or drop every reference to the old ones, their classes and their objects, as in"
                                + " static caches, ThreadLocals and running threads.")
                .with("loader", kind)
                .with("path", path)
                .with("loadersPerSecond", trend.perSecond())
                .with("bytesPerSecond", bytesPerSecond)
                .with("secondsLeft", left);
        return Leak.at(finding, type, sites);
    }

    /** The start of a path to any object that such a loader holds. */
    private static @Nullable String pathOf(String kind, Evidence evidence) {
        String step = "→ " + kind.substring(kind.lastIndexOf('.') + 1);
        return LiveSite.all(evidence.profile(Signal.HEAP_PATHS), evidence.app()).stream()
                .map(LiveSite::objectClass)
                .filter(path -> path.contains(step))
                .map(path -> path.substring(0, path.indexOf(step) + step.length()))
                .findFirst()
                .orElse(null);
    }
}
