package dev.dwell.e2e.agent;

import dev.dwell.api.Dwell;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Waits until the argument, a pattern, is found in the stack of the agent's main thread; then serves a request and exits. */
public final class UntimelyExit {
    private UntimelyExit() {}

    public static void main(String[] arguments) {
        Pattern moment = Pattern.compile(arguments[0]);
        Thread profiler = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("dwell-profiler"))
                .findAny()
                .orElseThrow();
        while (!moment.matcher(Arrays.toString(profiler.getStackTrace())).find()) {
            Work.sleep(1);
        }
        Dwell.request("last").close();
    }
}
