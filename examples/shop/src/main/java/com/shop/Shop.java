package com.shop;

import com.sun.net.httpserver.HttpServer;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts the shop on loopback. */
@Command(name = "shop", mixinStandardHelpOptions = true, description = "An example service with seven faults.")
public final class Shop implements Callable<Integer> {
    @Option(names = "--port", description = "0 takes a free one. Default: ${DEFAULT-VALUE}.")
    private int port = 8080;

    @Option(
            names = "--fix",
            split = ",",
            paramLabel = "FAULT",
            description = "Faults to switch off: hashset, allocation, lock, downstream, pool, n+1, leak.")
    private Set<Fault> fixed = EnumSet.noneOf(Fault.class);

    @CommandLine.Mixin
    private Lifetime lifetime;

    public static void main(String[] arguments) {
        // Otherwise the JDK's server holds each body back until the client acknowledges the headers.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.exit(new CommandLine(new Shop())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        HttpServer server;
        try {
            server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
        } catch (IOException | IllegalArgumentException e) {
            System.err.println("Cannot listen on port " + port + ": " + e.getMessage());
            return 2;
        }
        try (Carrier carrier = new Carrier();
                Invoices invoices = new Invoices(fixed.contains(Fault.POOL));
                HikariDataSource database = Database.open()) {
            AtomicInteger count = new AtomicInteger();
            server.setExecutor(
                    Executors.newFixedThreadPool(32, job -> new Thread(job, "http-" + count.incrementAndGet())));
            server.createContext("/", new Routes(fixed, carrier, invoices, database));
            server.start();
            System.out.println(
                    "Shop listening on http://127.0.0.1:" + server.getAddress().getPort());
            lifetime.begin().await();
        }
        return 0;
    }
}
