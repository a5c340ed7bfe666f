package com.shop;

import io.undertow.Undertow;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Starts the shop on loopback. */
@Command(name = "shop", mixinStandardHelpOptions = true, description = "An example service with five faults.")
public final class Shop implements Callable<Integer> {
    @Option(names = "--port", description = "0 takes a free one. Default: ${DEFAULT-VALUE}.")
    private int port = 8080;

    @Option(
            names = "--fix",
            split = ",",
            paramLabel = "FAULT",
            description = "Faults to switch off: hashset, allocation, lock, downstream, pool.")
    private Set<Fault> fixed = EnumSet.noneOf(Fault.class);

    @CommandLine.Mixin
    private Lifetime lifetime;

    public static void main(String[] arguments) {
        Logger.getLogger("").setLevel(Level.WARNING);
        System.exit(new CommandLine(new Shop())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Carrier carrier = new Carrier();
                Invoices invoices = new Invoices(fixed.contains(Fault.POOL))) {
            Undertow server = Undertow.builder()
                    .addHttpListener(port, "127.0.0.1")
                    .setWorkerThreads(32)
                    .setHandler(new Routes(fixed, carrier, invoices).handler())
                    .build();
            try {
                server.start();
            } catch (RuntimeException e) {
                System.err.println("Cannot listen on port " + port + ": " + e.getMessage());
                return 2;
            }
            InetSocketAddress address =
                    (InetSocketAddress) server.getListenerInfo().get(0).getAddress();
            System.out.println("Shop listening on http://127.0.0.1:" + address.getPort());
            lifetime.begin().await();
        }
        return 0;
    }
}
