package dev.dwell.e2e.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.e2e.agent.KnownWork;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Does {@link KnownWork} when it reads a line, and lives until its input ends. */
public final class KnownWorkOnCue {
    private KnownWorkOnCue() {}

    public static void main(String[] arguments) throws IOException {
        BufferedReader cues = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        while (cues.readLine() != null) {
            KnownWork.main(arguments);
        }
    }
}
