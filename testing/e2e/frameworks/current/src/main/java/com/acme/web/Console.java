package com.acme.web;

import java.io.IOException;

/** How a server talks to whoever started it. */
final class Console {
    private Console() {}

    static void serveUntilInputEnds(int port) throws IOException {
        System.out.println("Listening on http://127.0.0.1:" + port);
        System.in.readAllBytes();
    }
}
