package dev.dwell.server.http;

import com.linecorp.armeria.server.ServerBuilder;
import com.linecorp.armeria.server.ServiceRequestContext;
import dev.dwell.core.BadInputException;
import dev.dwell.server.shared.AgentSettings;
import java.util.List;

/** Shows and changes the settings that agents get in the replies to their pushes. */
final class SettingsRoutes {
    private static final String PATH = DwellServer.API + "settings";

    private record All(List<AgentSettings.InForce> services) {}

    private SettingsRoutes() {}

    static void addTo(ServerBuilder server, AgentSettings settings, AccessCheck gate) {
        server.route()
                .get(PATH)
                .decorator(gate.requiring(Tokens.Right.READ))
                .build((context, request) -> Bodies.ok(new All(settings.all())));
        server.route()
                .post(PATH)
                .decorator(gate.requiring(Tokens.Right.ADMIN))
                .build((context, request) -> DwellServer.blocking(
                        context,
                        () -> Bodies.ok(settings.set(
                                service(context),
                                context.queryParams().getAll("set"),
                                context.queryParams().get("for", "10m"),
                                gate.nameOf(context)))));
        server.route()
                .delete(PATH)
                .decorator(gate.requiring(Tokens.Right.ADMIN))
                .build((context, request) -> DwellServer.blocking(
                        context, () -> Bodies.ok(settings.clear(service(context), gate.nameOf(context)))));
    }

    private static String service(ServiceRequestContext context) {
        String service = context.queryParams().get("service", "");
        if (service.isEmpty()) {
            throw new BadInputException("the parameter 'service' is needed");
        }
        return service;
    }
}
