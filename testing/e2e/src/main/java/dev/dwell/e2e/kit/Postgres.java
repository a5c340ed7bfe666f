package dev.dwell.e2e.kit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback, with one empty database. It trusts every user, and keeps nothing. */
public final class Postgres implements AutoCloseable {
    private final Path programs = programs().orElseThrow(() -> new IOException("PostgreSQL is not installed"));
    private final Scratch folder = new Scratch();
    private final int port = Programs.freePort();
    private final Child server;

    /** Settings are such as {@code "log_statement=all"}. */
    public Postgres(String... settings) throws IOException {
        Programs.giveToOrdinaryUser(folder.resolve(""));
        try (Child init = start(
                asOwner("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "--no-locale", "-E", "UTF8", "-N"))) {
            init.finish().orFail();
        }
        List<String> command = asOwner("postgres", "-D", "data", "-h", "127.0.0.1", "-p", "" + port, "-k", "");
        Stream.concat(
                        Stream.of("fsync=off", "jit=off", "autovacuum=off", "log_line_prefix=%u "),
                        Arrays.stream(settings))
                .forEach(setting -> command.addAll(List.of("-c", setting)));
        server = start(Programs.untilInputEnds("QUIT", command));
        server.awaitOutput("ready to accept connections");
    }

    public static boolean isInstalled() {
        return programs().isPresent();
    }

    public String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    public String r2dbcUrl(String user) {
        return "r2dbc:postgresql://" + user + "@127.0.0.1:" + port + "/postgres";
    }

    /** Runs statements as the superuser, and returns the rows that they print. */
    public String run(String sql) {
        try (Child session = session()) {
            session.send(sql + ";");
            return session.finish().orFail().out().strip();
        }
    }

    /** A superuser's {@code psql}, which runs the lines that it is sent. */
    public Child session() {
        return Child.start(List.of(
                programs.resolve("psql").toString(),
                "-XAtq",
                "--set=ON_ERROR_STOP=1",
                "postgresql://postgres@127.0.0.1:" + port + "/postgres"));
    }

    /** The server's log so far. Each entry starts with its user's name. */
    public String log() {
        return server.err();
    }

    @Override
    public void close() throws IOException {
        try (folder;
                server) {
            server.finish();
        }
    }

    private Child start(List<String> command) {
        return Child.start(
                new ProcessBuilder(command).directory(folder.resolve("").toFile()));
    }

    private List<String> asOwner(String program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(programs.resolve(program).toString()));
        command.addAll(List.of(arguments));
        return Programs.asOrdinaryUser(command);
    }

    /** Debian keeps the server's programs off the PATH. */
    private static Optional<Path> programs() {
        Stream<Path> debian = Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Arrays::stream)
                .map(version -> version.toPath().resolve("bin/initdb"))
                .filter(Files::isExecutable);
        return debian.findFirst().or(() -> Programs.onPath("initdb")).map(Path::getParent);
    }
}
