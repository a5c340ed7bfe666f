package dev.dwell.clickhouse;

import com.google.protobuf.CodedInputStream;
import dev.dwell.server.shared.Entry;
import dev.dwell.server.shared.EntryStore;
import dev.dwell.server.store.Sql;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** Entries in a table that a {@link ClickHouseStore} has made. */
public final class ClickHouseEntries implements EntryStore {
    private final ClickHouseSettings settings;
    private final Clock clock;
    private final Servers servers;

    public ClickHouseEntries(ClickHouseSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        servers = new Servers(settings, "");
    }

    @Override
    public List<Entry> read() {
        List<Entry> entries = new ArrayList<>();
        servers.query(
                new Sql(
                        "SELECT key, value, written_ms, expires_ms FROM shared_entries WHERE expires_ms > ?",
                        clock.millis()),
                row -> entries.add(
                        new Entry(row.readString(), row.readString(), row.readFixed64(), row.readFixed64())));
        return entries;
    }

    @Override
    public void write(Entry entry) {
        Sql insert = new Sql(
                "INSERT INTO shared_entries SELECT ?, ?, ?, ?",
                entry.key(),
                entry.value(),
                entry.writtenMs(),
                entry.expiresMs());
        for (int server = 0; server < servers.count(); server++) {
            servers.query(server, settings.database(), insert, CodedInputStream::readRawByte);
        }
    }

    @Override
    public void close() {
        servers.close();
    }
}
