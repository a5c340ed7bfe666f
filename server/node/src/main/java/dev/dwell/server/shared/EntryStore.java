package dev.dwell.server.shared;

import java.util.List;

/** Where entries are kept. A method throws {@code UnavailableException} if it cannot work just now. */
public interface EntryStore extends AutoCloseable {
    /** Those that have not lapsed; or only those that the last call did not give. One thread at a time calls it. */
    List<Entry> read();

    /** Returns once it is durable. */
    void write(Entry entry);

    @Override
    default void close() {}
}
