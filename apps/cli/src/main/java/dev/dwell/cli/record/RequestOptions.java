package dev.dwell.cli.record;

import dev.dwell.core.BadInputException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a command that starts the agent can tell it about requests. */
public final class RequestOptions {
    @Option(
            names = "--request-methods",
            paramLabel = "CLASS.METHOD,...",
            description = "Count each call of these methods as a request; * is any text.")
    private @Nullable String methods;

    @Option(
            names = "--hooks",
            paramLabel = "NAME,...",
            description =
                    "all (default), none, or some. With none no request is found, and the JVM keeps its compiled code.")
    private @Nullable String hooks;

    /** One of these options that was given; null if none was. */
    public @Nullable String given() {
        return methods != null ? "--request-methods" : hooks != null ? "--hooks" : null;
    }

    /** The given agent settings and these, by their names without the prefix. */
    public Map<String, String> addTo(Map<String, String> others) {
        Map<String, String> settings = new HashMap<>(others);
        if (methods != null) {
            if (!Arrays.stream(methods.split(",", -1))
                    .allMatch(method ->
                            method.matches("[\\p{javaJavaIdentifierPart}*.]+\\.[\\p{javaJavaIdentifierPart}*]+"))) {
                throw new BadInputException(
                        "--request-methods takes classes and methods with commas between them, such as com.acme.Job.run,com.acme.*Consumer.handle");
            }
            settings.put("request.methods", methods);
        }
        if (hooks != null) {
            if (!hooks.matches("[a-z0-9-]+(,[a-z0-9-]+)*")) {
                throw new BadInputException(
                        "--hooks takes all, none, or names with commas between them, such as servlet,jdbc");
            }
            settings.put("hooks", hooks);
        }
        return settings;
    }
}
