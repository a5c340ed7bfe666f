package dev.dwell.e2e.agent;

import java.io.IOException;

/** Waits for its input to end, and prints nothing, so that whatever gets initialized is the agent's doing. */
public final class Silent {
    private Silent() {}

    public static void main(String[] arguments) throws IOException {
        System.in.readAllBytes();
    }
}
