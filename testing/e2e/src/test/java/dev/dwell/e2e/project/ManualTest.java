package dev.dwell.e2e.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual's commands, options and links to the product. */
class ManualTest {
    private static final Map<String, String> HELP = new TreeMap<>();

    @BeforeAll
    static void readEveryHelp() {
        String overview = Cli.run("--help").orFail().out();
        Pattern.compile("(?m)^  ([a-z][a-z-]+)  ")
                .matcher(overview.substring(overview.indexOf("Commands:")))
                .results()
                .map(match -> match.group(1))
                .filter(command -> !command.equals("help"))
                .forEach(command ->
                        HELP.put(command, Cli.run(command, "--help").orFail().out()));
    }

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(Product.root().resolve("docs"))) {
            return Stream.concat(
                            Stream.of(Product.root().resolve("README.md")),
                            docs.filter(page -> page.toString().endsWith(".md")))
                    .toList();
        }
    }

    private static List<String> found(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @Test
    void everyCommandHasAnExampleAndIsInTheManual() throws IOException {
        String page = Files.readString(Product.root().resolve("docs/cli.md"));

        assertThat(HELP).containsKeys("demo", "top", "gate", "diagnose").allSatisfy((command, help) -> {
            assertThat(help).contains("Example");
            assertThat(page).contains("`" + command);
        });
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyCommandLineUsesRealCommandsAndOptions(Path page) throws IOException {
        for (String line : found(
                "(?m)(?:^|[`(]|\\./|\\| )dwell ([a-z][^`\\n|#]*)",
                Files.readString(page).replace("\\\n", ""))) {
            // What is in quotes is another program's command line.
            String command = line.split("[ )]")[0];
            assertThat(HELP).as(line).containsKey(command);
            assertThat(found("(?<![\\w-])(--?[a-z][a-z-]*)", HELP.get(command)))
                    .as(line)
                    .containsAll(found(
                            " (--?[a-z][a-z-]*)",
                            line.replaceAll("'[^']*'|\"[^\"]*\"", "").split(" -- | && |\\)")[0]));
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFile(Path page) throws IOException {
        assertThat(found("]\\((?!https?:|#)([^)#]+)", Files.readString(page)))
                .allSatisfy(link -> assertThat(page.resolveSibling(link)).exists());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkToASectionNamesAHeading(Path page) throws IOException {
        for (String link : found("]\\((?!https?:)([^)#]*#[^)]+)", Files.readString(page))) {
            String[] parts = link.split("#");
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            assertThat(found("(?m)^#+ (.+)", Files.readString(target)))
                    .as(link)
                    .map(heading -> heading.toLowerCase(Locale.ROOT)
                            .replaceAll("[^a-z0-9 -]", "")
                            .replace(' ', '-'))
                    .contains(parts[1]);
        }
    }
}
