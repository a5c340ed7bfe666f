package dev.dwell.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dwell.cli.output.IoErrors;
import dev.dwell.core.BadInputException;
import dev.dwell.core.profile.AppFrames;
import dev.dwell.core.profile.Profile;
import dev.dwell.core.profile.Provenance;
import dev.dwell.core.query.Query;
import dev.dwell.core.recording.Recording;
import dev.dwell.formats.ReadOptions;
import dev.dwell.formats.Recordings;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Calls one server with one set of parameters. Every failure is a {@link BadInputException} that names the server. */
public final class ServerClient {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    private final String server;
    private final Map<String, List<String>> parameters;

    public ServerClient(String url, Map<String, List<String>> parameters) {
        server = (url.contains("://") ? url : "http://" + url).replaceAll("/+$", "");
        this.parameters = parameters;
    }

    public ServerClient with(String name, String value) {
        return with(name, List.of(value));
    }

    public ServerClient with(String name, List<String> values) {
        Map<String, List<String>> more = new LinkedHashMap<>(parameters);
        more.put(name, values);
        return new ServerClient(server, more);
    }

    /** The filtered profile, which travels as pprof with its provenance. */
    public Profile profile(boolean contexts) {
        byte[] pprof = with("format", "pprof")
                .with("contexts", Boolean.toString(contexts))
                .get("export");
        return Recordings.read(pprof, ReadOptions.SUMS.withDetail(true, ReadOptions.Lines.ALL))
                .select(Query.ALL);
    }

    /** The query's type, or every type that the service has, as if they came from a file. */
    public Recording recording(Query query) {
        String service = service();
        Service known = known();
        List<String> types = query.type() != null ? List.of(query.type()) : known.types;
        List<Profile> profiles =
                types.stream().map(type -> with("type", type).profile(true)).toList();
        Provenance first =
                profiles.isEmpty() ? Provenance.UNKNOWN : profiles.get(0).provenance();
        return Recording.of(
                        profiles,
                        "",
                        Map.of("service", service),
                        Provenance.UNKNOWN.withPeriod(first.startNanos(), first.endNanos(), first.durationNanos()))
                .withApp(known.app());
    }

    /** One profile for each JVM whose agent reported in the range. */
    public List<Profile> runs() {
        List<Profile> runs = get("agents", Agents.class).agents.stream()
                .map(agent -> with("instance", agent.instance).profile(false))
                .filter(run -> run.size() > 0)
                .toList();
        if (runs.isEmpty()) {
            throw new BadInputException("no agent of " + service() + " sent samples that match, on " + server);
        }
        return runs;
    }

    /** The application's packages, as the service's agents give them. */
    public AppFrames app() {
        return known().app();
    }

    public String service() {
        return parameters.getOrDefault("service", List.of("")).get(0);
    }

    private Service known() {
        return get("services", Services.class).services.stream()
                .filter(known -> known.name.equals(service()))
                .findAny()
                .orElse(new Service(service(), List.of(), null));
    }

    private record Services(List<Service> services) {}

    /** @param appPackages null from an older server */
    private record Service(
            String name, List<String> types, @Nullable List<String> appPackages) {
        AppFrames app() {
            return appPackages == null ? AppFrames.DEFAULT : new AppFrames(appPackages);
        }
    }

    private record Agents(List<Agent> agents) {}

    private record Agent(String instance) {}

    public <T> T get(String route, Class<T> result) {
        return ApiJson.read(get(route), result);
    }

    public byte[] get(String route) {
        return send(route, HttpRequest.newBuilder().GET());
    }

    public byte[] post(String route, HttpRequest.BodyPublisher body) {
        return send(
                route,
                HttpRequest.newBuilder()
                        .header("Content-Type", "application/octet-stream")
                        .POST(body));
    }

    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private byte[] send(String route, HttpRequest.Builder request) {
        StringJoiner query = new StringJoiner("&", "?", "");
        parameters.forEach((name, values) -> values.forEach(value -> query.add(name + "=" + encode(value))));
        String token =
                Objects.requireNonNullElse(System.getenv("DWELL_TOKEN"), "").strip();
        if (!token.matches("\\p{Graph}*")) {
            throw new BadInputException("DWELL_TOKEN has characters that a token cannot have");
        }
        if (!token.isEmpty()) {
            request.header("Authorization", "Bearer " + token);
        }
        HttpResponse<byte[]> response;
        try {
            HttpClient client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(CONNECT_TIMEOUT)
                    .build();
            response = client.send(
                    request.uri(URI.create(server + "/api/v1/" + route + query))
                            .timeout(TIMEOUT)
                            .build(),
                    HttpResponse.BodyHandlers.ofByteArray());
        } catch (IllegalArgumentException e) {
            throw new BadInputException("'" + server + "' is not a server's address, such as http://127.0.0.1:4141", e);
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot reach " + server + ": "
                            + (e instanceof java.net.ConnectException ? "nothing answers there" : IoErrors.cause(e)),
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BadInputException("interrupted while waiting for " + server, e);
        }
        if (response.statusCode() / 100 != 2) {
            String hint = response.statusCode() == 401 && token.isEmpty() ? "; set DWELL_TOKEN" : "";
            throw new BadInputException(
                    server + " answered " + response.statusCode() + ": " + ApiJson.error(response.body()) + hint);
        }
        return response.body();
    }
}
