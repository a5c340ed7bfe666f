package dev.dwell.e2e.server;

import com.sun.net.httpserver.HttpServer;
import dev.dwell.e2e.agent.Work;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** A service under its own load, until its standard input ends. With the argument {@code screen}, one payment in 25 makes a call of 110 ms. */
public final class Checkout {
    private Checkout() {}

    public static void main(String[] arguments) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        boolean screens = arguments[0].equals("screen");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(Executors.newCachedThreadPool());
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        AtomicLong payments = new AtomicLong();
        server.createContext("/", exchange -> {
            try {
                Work.sleep(
                        exchange.getRequestURI().getPath().equals("/pay")
                                ? 10 + ThreadLocalRandom.current().nextInt(20)
                                : 2);
                if (screens
                        && exchange.getRequestURI().getPath().equals("/pay")
                        && payments.incrementAndGet() % 25 == 0) {
                    screenForFraud(arguments[1]);
                }
                exchange.sendResponseHeaders(200, -1);
            } finally {
                exchange.close();
            }
        });
        server.start();
        // The later version also gets another mix of traffic.
        List<String> paths =
                screens ? List.of("/pay", "/pay", "/pay", "/cart") : List.of("/pay", "/pay", "/cart", "/cart");
        paths.forEach(path -> Work.start("client", () -> {
            while (!Thread.interrupted()) {
                get(url + path);
                Work.sleep(10);
            }
        }));
        Work.obey(line -> {});
        System.exit(0);
    }

    private static void screenForFraud(String partner) throws IOException {
        try (InputStream answer = URI.create(partner).toURL().openStream()) {
            Work.sink = answer.readAllBytes();
        }
    }

    private static void get(String url) {
        try (InputStream answer = URI.create(url).toURL().openStream()) {
            Work.sink = answer.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
