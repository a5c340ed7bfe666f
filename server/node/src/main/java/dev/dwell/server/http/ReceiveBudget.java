package dev.dwell.server.http;

import com.linecorp.armeria.common.HttpRequest;
import com.linecorp.armeria.common.HttpResponse;
import com.linecorp.armeria.server.DecoratingHttpServiceFunction;
import com.linecorp.armeria.server.HttpService;
import com.linecorp.armeria.server.ServiceRequestContext;
import dev.dwell.server.ingest.Ingest;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the bytes of all the request bodies that are held in memory, from their first byte on. */
final class ReceiveBudget implements DecoratingHttpServiceFunction {
    private final AtomicLong held = new AtomicLong();

    @Override
    public HttpResponse serve(HttpService service, ServiceRequestContext context, HttpRequest request)
            throws Exception {
        // New requests are refused well before those under way are, so that under overload some still finish.
        if (held.get() > Ingest.MAX_PENDING_BYTES) {
            return Refusal.of(Ingest.overloaded()).toResponse(request);
        }
        AtomicLong own = new AtomicLong();
        var unused = context.log().whenComplete().thenRun(() -> held.addAndGet(-own.get()));
        HttpRequest counted = request.peekData(data -> {
            if (!context.log().isComplete()) {
                own.addAndGet(data.length());
                if (held.addAndGet(data.length()) > 3 * Ingest.MAX_PENDING_BYTES) {
                    throw Ingest.overloaded();
                }
            }
        });
        context.updateRequest(counted);
        return service.serve(context, counted);
    }
}
