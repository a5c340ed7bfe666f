package dev.dwell.e2e.server;

import dev.dwell.api.Dwell;
import dev.dwell.api.Request;
import dev.dwell.e2e.agent.Work;
import java.io.IOException;

/** Serves one slow request whose name, thread and label are markup that would run a script, and lives until its input ends. */
public final class MarkupNames {
    public static final String MARKUP = "<img src=x onerror=document.title='ran'></script>\"&";
    public static final String TRACE = "0af7651916cd43dd8448eb211c80319c";

    private MarkupNames() {}

    public static void main(String[] arguments) throws IOException {
        Work.join(Work.start("thread " + MARKUP, () -> {
            try (Request request = Dwell.request("GET " + MARKUP)) {
                request.label("tenant", MARKUP);
                request.trace(TRACE, "b7ad6b7169203331");
                Work.burnCpu(800);
            }
        }));
        System.in.readAllBytes();
    }
}
