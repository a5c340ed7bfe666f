package dev.dwell.core.memory;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A level that rose steadily between two moments, and gave none of that back. */
public record Trend(Point from, Point to) {
    private static final int PARTS = 3;
    public static final int LEAST_POINTS = 3;

    /** The share of the growth that each third of the time must have: half of an even share. */
    private static final double LEAST_SHARE = 0.5 / PARTS;

    public record Point(long nanos, double value) {}

    /**
     * The longest such rise that goes on to the last point; null if there is none. One that begins late must end above all
     * that came before it, or it may be one tooth of a saw.
     */
    public static @Nullable Trend find(List<Point> points, double leastGrowth) {
        if (points.size() < LEAST_POINTS) {
            return null;
        }
        // The lowest value from each point on, which is what was never given back.
        double[] kept = new double[points.size()];
        for (int at = kept.length - 1; at >= 0; at--) {
            kept[at] = Math.min(points.get(at).value, at + 1 < kept.length ? kept[at + 1] : Double.MAX_VALUE);
        }
        Point last = points.get(kept.length - 1);
        double highestBefore = Double.NEGATIVE_INFINITY;
        for (int first = 0; first + LEAST_POINTS <= kept.length; first++) {
            Trend rise = new Trend(new Point(points.get(first).nanos, kept[first]), last);
            if (rise.seconds() > 0
                    && last.value - Math.max(kept[first], highestBefore) >= leastGrowth
                    && rise.isSteady(points, kept)) {
                return rise;
            }
            highestBefore = Math.max(highestBefore, points.get(first).value);
        }
        return null;
    }

    private boolean isSteady(List<Point> points, double[] kept) {
        double before = from.value;
        for (int part = 1; part <= PARTS; part++) {
            double value = part == PARTS
                    ? to.value
                    : valueAt(points, kept, from.nanos + (to.nanos - from.nanos) / PARTS * part);
            if (value - before < LEAST_SHARE * growth()) {
                return false;
            }
            before = value;
        }
        return true;
    }

    private static double valueAt(List<Point> points, double[] values, long nanos) {
        int after = 1;
        while (after + 1 < values.length && points.get(after).nanos < nanos) {
            after++;
        }
        long start = points.get(after - 1).nanos;
        double share = (double) (nanos - start) / Math.max(1, points.get(after).nanos - start);
        return values[after - 1] + share * (values[after] - values[after - 1]);
    }

    /** The slope a second of the line that fits best; null for fewer than two moments. */
    public static @Nullable Double slope(List<Point> points) {
        double meanValue = points.stream().mapToDouble(Point::value).average().orElse(0);
        long origin = points.isEmpty() ? 0 : points.get(0).nanos;
        double meanNanos = points.stream()
                .mapToDouble(point -> (double) (point.nanos - origin))
                .average()
                .orElse(0);
        double products = 0;
        double squares = 0;
        for (Point point : points) {
            double seconds = ((double) (point.nanos - origin) - meanNanos) / 1e9;
            products += seconds * (point.value - meanValue);
            squares += seconds * seconds;
        }
        return squares == 0 ? null : products / squares;
    }

    public double growth() {
        return to.value - from.value;
    }

    public double seconds() {
        return (to.nanos - from.nanos) / 1e9;
    }

    public double perSecond() {
        return growth() / seconds();
    }

    /** Where the level would be at a later moment. */
    public double valueAt(long nanos) {
        return to.value + perSecond() * (nanos - to.nanos) / 1e9;
    }
}
