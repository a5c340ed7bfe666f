package dev.dwell.agent.jvm;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The few things that the agent reads from Linux's {@code /proc}. Elsewhere each gives its "unknown". */
public final class Proc {
    public static final boolean ON_LINUX = "Linux".equals(System.getProperty("os.name"));

    /** Enough for a thread's name or its three clocks. With no limit, each reading would leave 8 KB of garbage. */
    private static final int THREAD_FILE_BYTES = 64;

    private static final Pattern OPEN_FILE_LIMIT = Pattern.compile("Max open files +(\\d{1,18}) ");
    private static final Pattern FILE_SIZE_LIMIT = Pattern.compile("Max file size +(\\d{1,18}) ");

    private Proc() {}

    /** A small file's text; empty if it cannot be read. */
    public static String read(String path) {
        return read(path, Integer.MAX_VALUE);
    }

    /** The first 15 characters of a thread's name; empty if unknown. */
    public static String threadName(int threadId) {
        return read("/proc/self/task/" + threadId + "/comm", THREAD_FILE_BYTES);
    }

    /** The kernel's id of the calling platform thread, or 0. */
    public static int currentThreadId() {
        return Privileged.get(Proc::readThreadId);
    }

    private static int readThreadId() {
        try {
            return Integer.parseInt(Files.readSymbolicLink(Path.of("/proc/thread-self"))
                    .getFileName()
                    .toString());
        } catch (IOException | RuntimeException e) {
            return 0;
        }
    }

    /** A thread's total time on a CPU, or -1. */
    public static long cpuNanos(int threadId) {
        return schedstat(threadId, 0);
    }

    /** A thread's total time waiting for a CPU, or -1. */
    public static long runQueueNanos(int threadId) {
        return schedstat(threadId, 1);
    }

    /** A hexadecimal mask in this process's status, such as {@code SigCgt}; 0 if the system has no such thing. */
    public static long statusMask(String name, long ifUnreadable) {
        String status = read("/proc/self/status");
        for (String line : status.split("\n")) {
            if (line.startsWith(name + ":")) {
                return Long.parseUnsignedLong(line.substring(name.length() + 1).strip(), 16);
            }
        }
        return ON_LINUX && status.isEmpty() ? ifUnreadable : 0;
    }

    /** The lowest address at which a file is mapped whose path holds this text. */
    public static OptionalLong startOfMapping(String text) {
        String maps = read("/proc/self/maps");
        int found = maps.indexOf(text);
        int line = maps.lastIndexOf('\n', found) + 1;
        return found < 0
                ? OptionalLong.empty()
                : OptionalLong.of(Long.parseUnsignedLong(maps.substring(line, maps.indexOf('-', line)), 16));
    }

    /** How many file descriptors this process may have; very many if unknown. */
    public static long openFileLimit() {
        return limit(OPEN_FILE_LIMIT);
    }

    /** How large a file this process may write; very large if unknown. */
    public static long fileSizeLimit() {
        return limit(FILE_SIZE_LIMIT);
    }

    /** How many file descriptors this process has, or 0. */
    public static int openFiles() {
        String[] open = new File("/proc/self/fd").list();
        return open == null ? 0 : open.length;
    }

    private static long limit(Pattern line) {
        Matcher limit = line.matcher(read("/proc/self/limits"));
        return limit.find() ? Long.parseLong(limit.group(1)) : Long.MAX_VALUE;
    }

    private static long schedstat(int threadId, int field) {
        String[] fields = threadId == 0
                ? new String[0]
                : read("/proc/self/task/" + threadId + "/schedstat", THREAD_FILE_BYTES)
                        .split(" ");
        return fields.length < 3 ? -1 : Long.parseLong(fields[field]);
    }

    private static String read(String path, int maxBytes) {
        try (InputStream in = new FileInputStream(path)) {
            return new String(in.readNBytes(maxBytes), StandardCharsets.ISO_8859_1).strip();
        } catch (IOException | SecurityException e) {
            return "";
        }
    }
}
