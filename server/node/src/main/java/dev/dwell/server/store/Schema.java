package dev.dwell.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** Reads a store's numbered {@code .sql} files. */
public final class Schema {
    private Schema() {}

    /** The statements of a file that lies beside a class. A semicolon at the end of a line ends one. */
    public static List<String> statements(Class<?> owner, String file) {
        try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(file), file)) {
            return List.of(new String(in.readAllBytes(), UTF_8).strip().split("(?m);$"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
