package dev.dwell.host;

import java.io.IOException;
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

    private final Map<String, Long> numbers = new HashMap<>();

    private JvmCounters(ByteBuffer file) {
        file.order(file.get(4) == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        int at = file.getInt(24);
        for (int left = file.getInt(28); left > 0 && file.getInt(at) > 0; left--, at += file.getInt(at)) {
            if (file.getInt(at + 8) == 0 && file.get(at + 12) == 'J') {
                StringBuilder name = new StringBuilder();
                for (int letter = at + file.getInt(at + 4); file.get(letter) != 0 && name.length() < 200; letter++) {
                    name.append((char) file.get(letter));
                }
                numbers.put(name.toString(), file.getLong(at + file.getInt(at + 16)));
            }
        }
    }

    static void read(KernelFiles files, String process, Reading reading) throws IOException {
        String[] status = files.table(process + "/status").stream()
                .filter(row -> row[0].equals("NSpid:") || row[0].equals("Pid:"))
                .reduce(new String[0], (first, last) -> last);
        for (String folder : files.list(process + "/root/tmp")) {
            Path file = files.path(process + "/root/tmp/" + (folder.startsWith("hsperfdata_") ? folder : "-") + "/"
                    + status[status.length - 1]);
            if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.size(file) <= MAX_BYTES) {
                new JvmCounters(ByteBuffer.wrap(Files.readAllBytes(file))).addTo(reading);
                return;
            }
        }
        throw new IOException("it is not a HotSpot JVM, or it runs with -XX:-UsePerfData or -XX:+PerfDisableSharedMem");
    }

    private void addTo(Reading reading) {
        reading.count(
                "gc.pause.nanos",
                sum("sun.gc.collector.", ".time") * 1e9 / Math.max(1, sum("sun.os.hrt.frequency", "")));
        reading.count("gc.pauses", sum("sun.gc.collector.", ".invocations"));
        reading.level("heap.used.bytes", sum("sun.gc.generation.", ".used"));
        reading.level(
                "heap.committed.bytes",
                sum("sun.gc.generation.0.capacity", "") + sum("sun.gc.generation.1.capacity", ""));
        double young = sum("sun.gc.generation.0.maxCapacity", "");
        double old = sum("sun.gc.generation.1.maxCapacity", "");
        // Collectors that move regions between generations give the whole heap as the limit of each.
        reading.level("heap.max.bytes", Math.abs(young - old) < old / 100 ? old : young + old);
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
