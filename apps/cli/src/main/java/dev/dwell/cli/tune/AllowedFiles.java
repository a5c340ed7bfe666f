package dev.dwell.cli.tune;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files that a proposer may change.
 *
 * @param globs from the top of the repository; with none, all but tests, build files, scripts and hidden files
 * @param testCommand a file that it names judges the variants, and so is off limits too
 */
record AllowedFiles(List<String> globs, String testCommand) {
    private static final Pattern OFF_LIMITS = Pattern.compile(
            "(.*/)?(\\..*|(tests?|it|test[A-Z]\\w*|\\w+Tests?|jmh|gradle|buildSrc)/.*"
                    + "|(Test[A-Z]\\w*|\\w*(Tests?|IT|Spec)|test_\\w*|\\w*_test)\\.\\w+"
                    + "|pom\\.xml|build\\.(xml|sbt)|[^/]*\\.(gradle|kts|sh|bazel)|gradle\\.properties|mvnw|gradlew|Makefile|BUILD)");

    boolean allows(String file) {
        if (!globs.isEmpty()) {
            return globs.stream()
                    .anyMatch(glob -> FileSystems.getDefault()
                            .getPathMatcher("glob:" + glob.replaceAll("/$", "") + "{,/**}")
                            .matches(Path.of(file)));
        }
        return !OFF_LIMITS.matcher(file).matches() && !isNamedByTheTest(file);
    }

    /** A command such as {@code javac Main.java && java Check.java} names the program's sources too; compiling is no test. */
    private boolean isNamedByTheTest(String file) {
        return Stream.of(testCommand.split("[;&|]+"))
                .filter(step -> !step.strip().startsWith("javac"))
                .flatMap(step -> Stream.of(step.split("[\\s'\"<>()]+")))
                .map(word -> word.replaceAll("^\\./", ""))
                .anyMatch(word -> ("/" + file).endsWith("/" + word));
    }

    String inWords() {
        return globs.isEmpty()
                ? "any file but tests, build files, scripts and hidden files"
                : "only " + String.join(", ", globs);
    }
}
