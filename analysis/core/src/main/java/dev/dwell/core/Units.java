package dev.dwell.core;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** Reads and writes durations, sizes and shares the way people type them. */
public final class Units {
    public static final String NANOSECONDS = "nanoseconds";
    public static final String BYTES = "bytes";
    public static final String COUNT = "count";

    private Units() {}

    /** Nanoseconds in a text such as {@code 500ms} or {@code 14d}. */
    public static long parseDuration(String text) {
        long factor = switch (suffix(text)) {
            case "ns" -> 1L;
            case "us", "µs" -> 1_000L;
            case "ms" -> 1_000_000L;
            case "s" -> 1_000_000_000L;
            case "m", "min" -> 60_000_000_000L;
            case "h" -> 3_600_000_000_000L;
            case "d" -> 86_400_000_000_000L;
            default -> 0L;
        };
        return scaled(text, factor, "a duration such as 500ms, 30s, 5m, 2h or 14d");
    }

    /** Bytes in a text such as {@code 64MB}. As with {@code -Xmx}, a kilobyte is 1024 bytes. */
    public static long parseSize(String text) {
        long factor = switch (suffix(text)) {
            case "b" -> 1L;
            case "k", "kb", "kib" -> 1L << 10;
            case "m", "mb", "mib" -> 1L << 20;
            case "g", "gb", "gib" -> 1L << 30;
            case "t", "tb", "tib" -> 1L << 40;
            default -> 0L;
        };
        return scaled(text, factor, "a size such as 512KB, 64MB or 10GB");
    }

    /** The fraction in {@code 5%} or {@code 0.05}. A bare number above 1 is refused: it is a percentage or a slip. */
    public static double parseShare(String text) {
        boolean percent = suffix(text).equals("%");
        long factor = percent ? 10_000_000L : suffix(text).isEmpty() ? 1_000_000_000L : 0;
        double share = scaled(text, factor, "a share such as 5%") / 1e9;
        if (!percent && share > 1) {
            throw new BadInputException("'" + text + "' is not a share: write " + text + "%");
        }
        return share;
    }

    /** An amount in the given unit: a duration, a size or a plain number. */
    public static double parse(String text, String unit) {
        return switch (unit) {
            case NANOSECONDS -> (double) parseDuration(text);
            case BYTES -> (double) parseSize(text);
            default -> scaled(text, suffix(text).isEmpty() ? 1000 : 0, "a plain number") / 1e3;
        };
    }

    private static String suffix(String text) {
        return text.substring(numberLength(text)).trim().toLowerCase(Locale.ROOT);
    }

    private static int numberLength(String text) {
        int end = 0;
        while (end < text.length() && "0123456789.".indexOf(text.charAt(end)) >= 0) {
            end++;
        }
        return end;
    }

    private static long scaled(String text, long factor, String expected) {
        String refusal = "'" + text + "' is not " + expected;
        if (factor == 0 || text.length() > 40) {
            throw new BadInputException(refusal);
        }
        try {
            return new BigDecimal(text.substring(0, numberLength(text)))
                    .multiply(BigDecimal.valueOf(factor))
                    .setScale(0, RoundingMode.HALF_UP)
                    .longValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            throw new BadInputException(refusal, e);
        }
    }

    /** An amount to about three digits, in the step of its unit that suits it. */
    public static String format(double amount, String unit) {
        double size = Math.abs(amount);
        if (unit.equals(NANOSECONDS)) {
            if (size >= 3.6e12) {
                return digits(amount / 3.6e12) + " h";
            }
            int step = size >= 1e9 ? 3 : size >= 1e6 ? 2 : size >= 1e3 ? 1 : 0;
            return size == 0
                    ? "0"
                    : digits(amount / Math.pow(1000, step)) + " "
                            + List.of("ns", "us", "ms", "s").get(step);
        }
        if (unit.equals(BYTES)) {
            int step = Math.min(4, (63 - Long.numberOfLeadingZeros((long) size | 1)) / 10);
            return size == 0
                    ? "0"
                    : digits(amount / Math.pow(1024, step)) + " "
                            + List.of("B", "KB", "MB", "GB", "TB").get(step);
        }
        return amount == Math.rint(amount) ? count((long) amount) : digits(amount);
    }

    public static String duration(double nanos) {
        return format(nanos, NANOSECONDS);
    }

    /** A duration that is given in milliseconds. */
    public static String millis(double millis) {
        return duration(millis * 1e6);
    }

    public static String size(double bytes) {
        return format(bytes, BYTES);
    }

    /** A whole number with its thousands set apart. */
    public static String count(long count) {
        StringBuilder text = new StringBuilder(Long.toString(count));
        for (int at = text.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
            text.insert(at, ',');
        }
        return text.toString();
    }

    /** Such as "1 error" and "2 errors". */
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String percent(double share) {
        return fixed(share * 100, 1) + "%";
    }

    /** A relative change with its sign, such as {@code +12.5%}. */
    public static String change(double fraction) {
        return (fraction >= 0 ? "+" : "") + percent(fraction);
    }

    public static String fixed(double value, int decimals) {
        return Double.isFinite(value)
                ? BigDecimal.valueOf(value)
                        .setScale(decimals, RoundingMode.HALF_UP)
                        .toPlainString()
                : Double.toString(value);
    }

    private static String digits(double value) {
        double size = Math.abs(value);
        return fixed(value, size >= 100 ? 0 : size >= 10 ? 1 : size >= 0.1 ? 2 : 4);
    }

    public static Instant instant(long unixNanos) {
        return Instant.ofEpochSecond(0, unixNanos);
    }
}
