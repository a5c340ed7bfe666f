package dev.dwell.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MessagesTest {
    private static final Pattern SAID = Pattern.compile(
            "(?:say\\(|sayOnce\\([^,;]+,|problems\\.add\\(|message =|note\\([^;]*?\"\",|^\\s+[A-Z_]+\\(|return)"
                    + "\\s*\"([A-Z][\\w .'-]+): ",
            Pattern.MULTILINE);

    @Test
    void theTroubleshootingPagesHeadingsAreTheMessages() throws IOException {
        Set<String> said = new TreeSet<>();
        try (Stream<Path> sources = Files.walk(Path.of("src/main/java"))) {
            for (Path source : sources.filter(Files::isRegularFile).toList()) {
                SAID.matcher(Files.readString(source)).results().forEach(match -> said.add(match.group(1)));
            }
        }
        // Notes on results, never lines.
        said.removeAll(Set.of("An interval of samples was lost", "An interval lacks some data"));

        assertThat(Files.readAllLines(Path.of("../../docs/troubleshooting/agent.md")).stream()
                        .filter(line -> line.startsWith("## "))
                        .map(line -> line.substring(3)))
                .containsExactlyInAnyOrderElementsOf(said);
    }
}
