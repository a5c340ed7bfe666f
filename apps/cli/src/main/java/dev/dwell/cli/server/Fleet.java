package dev.dwell.cli.server;

import dev.dwell.clickhouse.ClickHouseEntries;
import dev.dwell.clickhouse.ClickHouseSettings;
import dev.dwell.clickhouse.ClickHouseStore;
import dev.dwell.core.BadInputException;
import dev.dwell.kafka.KafkaEntries;
import dev.dwell.kafka.KafkaIntake;
import dev.dwell.kafka.KafkaWorker;
import dev.dwell.kafka.Topics;
import dev.dwell.server.Node;
import dev.dwell.server.ingest.Retention;
import dev.dwell.server.ingest.StoreIntake;
import dev.dwell.server.source.Stores;
import dev.dwell.server.store.UnavailableException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a node of a fleet is connected to, and what it does. Only what its roles need must be given.
 *
 * @param kafka the bootstrap servers; null to write to ClickHouse directly
 */
public record Fleet(
        Set<Role> roles,
        @Nullable String kafka,
        Map<String, String> kafkaOptions,
        @Nullable ClickHouseSettings clickHouse) {
    /** The least time between a node's inserts, since ClickHouse prefers few large ones. */
    private static final Duration PACE = Duration.ofMillis(400);

    private static final int GROUP = 200;

    public enum Role {
        INGEST,
        WORKER,
        QUERY
    }

    public Fleet {
        if (clickHouse == null && !roles.equals(Set.of(Role.INGEST))) {
            throw new BadInputException("--kafka needs --clickhouse too, unless --role is ingest alone");
        }
        if (kafka == null && roles.equals(Set.of(Role.WORKER))) {
            throw new BadInputException("the worker role needs --kafka");
        }
    }

    /** Connects, creates what is missing of the topics and the schema, and starts the roles. */
    public Node start(Retention retention, Duration rollupRetention) {
        Node node = new Node(retention, false);
        try {
            boolean ingests = roles.contains(Role.INGEST);
            boolean writes = kafka == null ? ingests : roles.contains(Role.WORKER);
            Topics topics = kafka != null && (ingests || writes) ? node.own(new Topics(kafka, kafkaOptions)) : null;
            if (clickHouse != null && (writes || roles.contains(Role.QUERY))) {
                Stores stores = node.stores(
                        ClickHouseStore.raw(clickHouse, writes ? retention.length() : null, retention.clock()),
                        ClickHouseStore.rollups(clickHouse, writes ? rollupRetention : null, retention.clock()),
                        rollupRetention);
                node.require(stores.raw()::checkWritable);
                node.shareThrough(
                        new ClickHouseEntries(clickHouse, retention.clock()),
                        writes && topics != null ? new KafkaEntries(topics) : null);
                if (writes) {
                    write(node, topics, new StoreIntake(stores.raw(), PACE, GROUP, node));
                    node.compact(stores);
                }
                if (roles.contains(Role.QUERY)) {
                    node.answerFrom(stores);
                }
            } else if (topics != null) {
                node.shareThrough(new KafkaEntries(topics), null);
            }
            if (topics != null && ingests) {
                node.ingestInto(new KafkaIntake(topics));
            }
            return node;
        } catch (RuntimeException e) {
            node.close();
            throw e instanceof UnavailableException ? new BadInputException(String.valueOf(e.getMessage()), e) : e;
        }
    }

    private static void write(Node node, @Nullable Topics topics, StoreIntake intake) {
        if (topics == null) {
            node.ingestInto(intake);
        } else {
            node.require(node.own(new KafkaWorker(topics, node.own(intake), node.metrics()))::check);
        }
    }
}
