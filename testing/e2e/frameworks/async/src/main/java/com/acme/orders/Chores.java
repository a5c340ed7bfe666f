package com.acme.orders;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Semaphore;

/** What the service does, whichever stack serves it. */
public final class Chores {
    private final Semaphore inputLines = new Semaphore(0);

    /** Each line of standard input lets one blocked chore finish. */
    public void serveUntilInputEnds(int port) {
        System.out.println("Listening on http://127.0.0.1:" + port);
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                .lines()
                .forEach(line -> inputLines.release());
        System.exit(0);
    }

    public String buildReport() {
        System.out.println("Building the report on " + Thread.currentThread().getName());
        inputLines.acquireUninterruptibly();
        return "report";
    }

    public void invoiceOrdered() {
        System.out.println("Invoice ordered");
    }

    public String printInvoice() {
        return "invoice";
    }

    public String readSettings() {
        System.out.println("Reading settings on " + Thread.currentThread().getName());
        inputLines.acquireUninterruptibly();
        return "settings";
    }

    public String askNearSupplier() {
        try {
            Thread.sleep(50);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return "near";
    }

    public String askFarSupplier() {
        try {
            Thread.sleep(1500);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return "far";
    }

    public String price(int rounds) {
        return Long.toString(shuffle(rounds));
    }

    public String tax(int rounds) {
        return Long.toString(shuffle(rounds));
    }

    /** A round is one or two nanoseconds. */
    private static long shuffle(int rounds) {
        long state = rounds | 1;
        for (int i = 0; i < rounds; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
        }
        return state;
    }
}
