package dev.dwell.e2e.agent;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Starts many threads. On each command it holds as many files open, which a limit of 1,024 descriptors allows. */
public final class ThreadsAndFiles {
    private static final int COUNT = 600;

    private ThreadsAndFiles() {}

    public static void main(String[] arguments) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        for (int i = 0; i < COUNT; i++) {
            Work.start("idle", over::join);
        }
        try {
            Work.obey(line -> holdFiles());
        } finally {
            over.complete(true);
        }
    }

    private static void holdFiles() {
        List<Closeable> open = new ArrayList<>();
        try {
            while (open.size() < COUNT) {
                open.add(new FileInputStream("/dev/null"));
            }
            Work.burnCpu(300);
            for (Closeable file : open) {
                file.close();
            }
        } catch (IOException e) {
            throw new IllegalStateException("only " + open.size() + " files could be opened", e);
        }
    }
}
