package dev.dwell.bench.gate;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A service's kind of work, whose hot spot is doubled by {@code -Dplanted=cpu}. */
public final class Orders {
    private static final String PLANTED = System.getProperty("planted", "");
    private static final int ORDERS = Integer.getInteger("orders", 20_000);
    private static final Pattern LINE = Pattern.compile("(\\w+)=(\\d+)");
    static volatile @Nullable Object sink;

    private Orders() {}

    public static void main(String[] args) {
        for (int order = 0; order < ORDERS; order++) {
            try (Request request = Dwell.request("order")) {
                sink = request;
                handle(order);
            }
        }
    }

    static void handle(int order) {
        String text = render(order);
        Map<String, Integer> items = parse(text);
        sink = rank(items);
        for (int round = PLANTED.equals("cpu") ? 2 : 1; round > 0; round--) {
            sink = checksum(text);
        }
    }

    private static String render(int order) {
        SplittableRandom random = new SplittableRandom(order);
        return IntStream.range(0, 200)
                .mapToObj(item -> "item" + random.nextInt(10_000) + "=" + random.nextInt(100))
                .collect(Collectors.joining(","));
    }

    private static Map<String, Integer> parse(String text) {
        Map<String, Integer> items = new HashMap<>();
        for (Matcher line = LINE.matcher(text); line.find(); ) {
            items.merge(line.group(1), Integer.valueOf(line.group(2)), Integer::sum);
        }
        return items;
    }

    private static List<String> rank(Map<String, Integer> items) {
        return items.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The hot spot. */
    private static long checksum(String text) {
        long sum = 1;
        for (int at = 0; at < 6 * text.length(); at++) {
            sum = Long.rotateLeft(sum * 31 + text.charAt(at % text.length()), 5) * 0x9E3779B97F4A7C15L;
        }
        return sum;
    }
}
