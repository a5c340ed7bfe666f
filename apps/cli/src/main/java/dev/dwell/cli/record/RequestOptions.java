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

    public boolean isGiven() {
        return methods != null;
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
        return settings;
    }
}
