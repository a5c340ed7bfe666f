package dev.dwell.host;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Heap and collector figures from the file in which HotSpot publishes them, read without touching the JVM. */
final class JvmCounters {
    private static final int MAX_BYTES = 4 << 20;
    private static final double FULL = 0.98;

    private final Map<String, Long> numbers = new HashMap<>();
    private final Map<String, String> texts = new HashMap<>();

    private JvmCounters(ByteBuffer file) {
        file.order(file.get(4) == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int at = file.getInt(24);
        for (int left = file.getInt(28); left > 0 && file.getInt(at) > 0; left--, at += file.getInt(at)) {
            String name = text(file, at + file.getInt(at + 4));
            if (file.getInt(at + 8) == 0 && file.get(at + 12) == 'J') {
                numbers.put(name, file.getLong(at + file.getInt(at + 16)));
            } else if (name.startsWith("sun.gc.")) {
                texts.put(name, text(file, at + file.getInt(at + 16)));
            }
        }
    }

    private static String text(ByteBuffer file, int start) {
        StringBuilder text = new StringBuilder();
        for (int letter = start; file.get(letter) != 0 && text.length() < 200; letter++) {
            text.append((char) file.get(letter));
        }
        return text.toString();
    }

    static void read(KernelFiles files, String process, Reading reading) throws IOException {
        String[] status = files.table(process + "/status").stream()
                .filter(row -> row[0].equals("NSpid:") || row[0].equals("Pid:"))
                .reduce(new String[0], (first, last) -> last);
        for (String folder : files.list(process + "/root/tmp")) {
            Path file = files.path(process + "/root/tmp/" + (folder.startsWith("hsperfdata_") ? folder : "-") + "/"
                    + status[status.length - 1]);
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.size(file) <= MAX_BYTES) {
                try (InputStream in = new FileInputStream(file.toFile())) {
                    new JvmCounters(ByteBuffer.wrap(in.readAllBytes())).addTo(reading);
                }
                return;
            }
        }
        throw new IOException("it is not a HotSpot JVM, or it runs with -XX:-UsePerfData or -XX:+PerfDisableSharedMem");
    }

    private void addTo(Reading reading) {
        double nanosPerTick = 1e9 / Math.max(1, sum("sun.os.hrt.frequency", ""));
        if (texts.getOrDefault("sun.gc.collector.0.name", "").startsWith("Shenandoah")) {
            // Its counters include the time in which it runs beside the application.
            reading.count("gc.pause.nanos", numbers.getOrDefault("sun.rt.safepointTime", 0L) * nanosPerTick);
            reading.count(
                    "gc.pauses", numbers.getOrDefault("sun.rt.safepoints", 0L).doubleValue());
        } else {
            reading.count("gc.pause.nanos", sum("sun.gc.collector.", ".time") * nanosPerTick);
            reading.count("gc.pauses", sum("sun.gc.collector.", ".invocations"));
        }
        double used = sum("sun.gc.generation.", ".used");
        reading.level("heap.used.bytes", used);
        reading.level(
                "heap.committed.bytes",
                sum("sun.gc.generation.0.capacity", "") + sum("sun.gc.generation.1.capacity", ""));
        reading.level("memory.metaspace.bytes", sum("sun.gc.metaspace.used", ""));
        double old = sum("sun.gc.generation.1.maxCapacity", "");
        // Only the serial and the parallel collector divide the heap. The others give all of it as each generation's
        // limit.
        boolean divided = texts.getOrDefault("sun.gc.policy.name", "").matches(".*:(MSC|CMS)");
        reading.level("heap.max.bytes", divided ? old + sum("sun.gc.generation.0.maxCapacity", "") : old);
        if ("eden".equals(texts.get("sun.gc.generation.0.space.0.name"))) {
            // Once the old generation is full, survivors stay in eden.
            boolean full = divided && sum("sun.gc.generation.1.", ".used") >= FULL * old;
            reading.level("heap.collected.bytes", full ? used : used - sum("sun.gc.generation.0.space.0.used", ""));
        }
    }

    private double sum(String prefix, String suffix) {
        double sum = 0;
        for (Map.Entry<String, Long> number : numbers.entrySet()) {
            sum += number.getKey().startsWith(prefix) && number.getKey().endsWith(suffix)
                    ? number.getValue().doubleValue()
                    : 0;
        }
        return sum;
    }
}
