package dev.dwell.host;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;

/** Splits a JVM's resident memory by what each mapping in its {@code smaps} is for. What is left over is not listed. */
public final class ResidentParts {
    public static final String MEASURE = "memory.part.bytes:";

    private static final String MALLOC = "malloc";
    private static final String REST = "";

    /** glibc reserves each arena's memory in blocks of this size, at a multiple of it. */
    private static final long ARENA_BYTES = 64 << 20;

    /** From this size on, glibc at first gives a block a mapping of its own. */
    private static final long MAPPED_BLOCK_BYTES = 128 << 10;

    private static final long MAX_GUARD_BYTES = 512 << 10;
    private static final long MAX_STACK_BYTES = 16 << 20;

    private final LongSummaryStatistics heap;
    private final Map<String, Long> bytes = new TreeMap<>();
    private Mapping before = new Mapping();
    private Mapping current = new Mapping();

    private static final class Mapping {
        long from;
        long to;
        String permissions = "";
        String path = "";
        long resident;
        long proportional;

        boolean isReservation() {
            return permissions.equals("---p") && path.isEmpty();
        }
    }

    /** @param heap as {@link JvmReports#heapAddresses} gives it */
    public ResidentParts(Path smaps, LongSummaryStatistics heap) throws IOException {
        this.heap = heap;
        for (String part : new String[] {"heap", "code", "thread-stacks", "mapped-files", MALLOC, REST}) {
            bytes.put(part, 0L);
        }
        SmapsLines.read(smaps, this::addLine);
        begin(new Mapping());
    }

    private void addLine(String line) {
        if (line.startsWith("Rss:")) {
            current.resident = Long.parseLong(KernelFiles.words(line)[1]) << 10;
        } else if (line.startsWith("Pss:")) {
            current.proportional = Long.parseLong(KernelFiles.words(line)[1]) << 10;
        } else {
            begin(parse(line));
        }
    }

    /** A mapping is judged by its neighbours, so it is added when the next one begins. */
    private void begin(Mapping next) {
        add(current, next);
        before = current;
        current = next;
    }

    private static Mapping parse(String header) {
        String[] words = KernelFiles.words(header);
        int dash = words[0].indexOf('-');
        Mapping mapping = new Mapping();
        mapping.from = Long.parseUnsignedLong(words[0].substring(0, dash), 16);
        mapping.to = Long.parseUnsignedLong(words[0].substring(dash + 1), 16);
        mapping.permissions = words[1];
        mapping.path = words.length > 5 && !words[5].startsWith("[anon:") ? words[5] : "";
        return mapping;
    }

    private void add(Mapping mapping, Mapping next) {
        if (mapping.path.contains("java_heap")) {
            // Before it had generations, ZGC mapped its heap three times, and the kernel counts each.
            bytes.merge("heap", mapping.proportional, Long::sum);
            if (mapping.resident > mapping.proportional) {
                bytes.merge("heap-counted-again", mapping.resident - mapping.proportional, Long::sum);
            }
        } else if (mapping.resident > 0) {
            // The kernel may have joined the heap to a neighbour.
            long overlap = Math.min(mapping.to, heap.getMax()) - Math.max(mapping.from, heap.getMin());
            long inHeap = heap.getCount() == 0 ? 0 : Math.max(0, Math.min(overlap, mapping.resident));
            bytes.merge("heap", inHeap, Long::sum);
            bytes.merge(partOf(before, mapping, next), mapping.resident - inHeap, Long::sum);
        }
    }

    private static String partOf(Mapping before, Mapping mapping, Mapping next) {
        if (!mapping.path.isEmpty()) {
            return mapping.path.equals("[heap]")
                    ? MALLOC
                    : mapping.path.equals("[stack]") ? "thread-stacks" : "mapped-files";
        }
        if (mapping.permissions.indexOf('x') >= 0) {
            return "code";
        }
        boolean reservedOn = next.isReservation() && next.from == mapping.to;
        if (mapping.from % ARENA_BYTES == 0
                && (mapping.to % ARENA_BYTES == 0
                        || (reservedOn
                                && next.to % ARENA_BYTES <= MAX_GUARD_BYTES
                                && next.to - next.from <= ARENA_BYTES + MAX_GUARD_BYTES))) {
            return MALLOC;
        }
        boolean guarded =
                before.isReservation() && before.to == mapping.from && before.to - before.from <= MAX_GUARD_BYTES;
        return guarded && mapping.to - mapping.from <= MAX_STACK_BYTES ? "thread-stacks" : REST;
    }

    /** The JVM knows how much this holds, and {@code smaps} does not tell it apart. */
    public ResidentParts withMetaspace(long used) {
        bytes.put("metaspace", take(REST, used));
        return this;
    }

    /** Likewise. They come from malloc, which maps large ones by themselves. */
    public ResidentParts withDirectBuffers(long used, long count) {
        boolean large = used >= count * MAPPED_BLOCK_BYTES;
        long taken = take(large ? REST : MALLOC, used);
        bytes.put("direct-buffers", taken + take(large ? MALLOC : REST, used - taken));
        return this;
    }

    private long take(String part, long wanted) {
        long taken = Math.max(0, Math.min(wanted, bytes.getOrDefault(part, 0L)));
        bytes.merge(part, -taken, Long::sum);
        return taken;
    }

    public void addTo(Reading reading) {
        bytes.forEach((part, amount) -> {
            if (!part.equals(REST)) {
                reading.level(MEASURE + part, amount.doubleValue());
            }
        });
    }
}
