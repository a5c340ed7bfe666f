package dev.dwell.host;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** The machine's disks, and the network interfaces that a process sees. */
final class Devices {
    private static final int MAX_DEVICES = 32;
    private static final int SECTOR_BYTES = 512;

    private Devices() {}

    /** Whole disks that have been used. */
    static void readDisks(KernelFiles files, Reading reading) throws IOException {
        int found = 0;
        for (String[] row : files.table("/proc/diskstats")) {
            String name = row[2];
            boolean real = !name.startsWith("loop") && !name.startsWith("ram") && !name.startsWith("zram");
            if (real && !row[3].equals("0") && files.exists("/sys/block/" + name) && found++ < MAX_DEVICES) {
                reading.count(
                        "disk.bytes:" + name, (Double.parseDouble(row[5]) + Double.parseDouble(row[9])) * SECTOR_BYTES);
                reading.count("disk.busy.nanos:" + name, Double.parseDouble(row[12]) * 1e6);
                reading.count("disk.queue.nanos:" + name, Double.parseDouble(row[13]) * 1e6);
                String errors = "/sys/block/" + name + "/device/ioerr_cnt";
                if (files.exists(errors)) {
                    reading.count("disk.errors", Long.decode(files.text(errors)).doubleValue());
                }
            }
        }
        if (found == 0) {
            throw new IOException("/proc/diskstats lists no disk in use");
        }
    }

    static void readInterfaces(KernelFiles files, String process, Reading reading) throws IOException {
        int found = 0;
        for (String line : files.text(process + "/net/dev").split("\n")) {
            int colon = line.indexOf(':');
            String name = line.substring(0, Math.max(0, colon)).strip();
            String[] row = KernelFiles.words(line.substring(colon + 1));
            if (colon < 0 || row[0].equals("0") || found++ >= MAX_DEVICES) {
                continue;
            }
            reading.count("network.in.bytes:" + name, Double.parseDouble(row[0]));
            reading.count("network.out.bytes:" + name, Double.parseDouble(row[8]));
            reading.count("network.errors", Double.parseDouble(row[2]) + Double.parseDouble(row[10]));
            reading.count("network.drops", Double.parseDouble(row[3]) + Double.parseDouble(row[11]));
            double megabits = speed(files, process + "/root/sys/class/net/" + name + "/speed");
            if (megabits > 0) {
                reading.level("network.speed.bytes:" + name, megabits * 1e6 / 8);
            }
        }
    }

    /** Virtual interfaces have no speed, and refuse the read. */
    private static double speed(KernelFiles files, String path) {
        try {
            return files.number(path);
        } catch (IOException | NumberFormatException none) {
            return 0;
        }
    }

    static void readTcp(KernelFiles files, String process, Reading reading) throws IOException {
        List<String[]> tcp = files.table(process + "/net/snmp").stream()
                .filter(row -> row[0].equals("Tcp:"))
                .collect(Collectors.toList());
        reading.count(
                "network.retransmits",
                Double.parseDouble(tcp.get(1)[List.of(tcp.get(0)).indexOf("RetransSegs")]));
        reading.count(
                "network.segments",
                Double.parseDouble(tcp.get(1)[List.of(tcp.get(0)).indexOf("OutSegs")]));
    }
}
