package dev.dwell.e2e.web;

import static dev.dwell.e2e.server.MarkupNames.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The flame graph on files made for the purpose, and the page's states without data. */
class FlamePageTest {
    private static Page page;
    private static Server server;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path data) {
        page = new Page();
        server = Server.start(data);
    }

    @AfterAll
    static void stop() {
        Optional.ofNullable(page).ifPresent(Page::close);
        Optional.ofNullable(server).ifPresent(Server::close);
    }

    private void drop(String name, String content) throws IOException {
        page.open(server.url());
        page.type(
                "input[type=file]",
                Files.writeString(folder.resolve(name), content).toString());
    }

    /** The overview has a flame graph too, so the profile's table is awaited first. */
    private static void showsDropped() {
        page.shows("#top", "Self");
        page.showsFlameGraph();
    }

    private static void press(Keys... keys) {
        for (Keys key : keys) {
            page.type(".flame canvas", key);
        }
    }

    @Test
    void aPrunedPartLoadsOnZoomAndItsAddressOpensAgain() throws IOException {
        // The wide part takes every node of the limit, so what is under "small" is at first left out.
        String wide = IntStream.range(0, 21_000)
                .mapToObj(n -> "wide;f" + n + " 100\n")
                .collect(Collectors.joining());
        drop(
                "pruned.txt",
                wide
                        + IntStream.range(0, 3_000)
                                .mapToObj(n -> "small;g" + n + (n == 7 ? ";" + MARKUP + " 9\n" : " 1\n"))
                                .collect(Collectors.joining()));
        showsDropped();

        press(Keys.DOWN, Keys.LEFT, Keys.ENTER);
        page.shows(".frame-detail code", "small");
        page.eventually(() -> {
            press(Keys.DOWN);
            assertThat(page.texts(".frame-detail code")).containsExactly(MARKUP);
        });
        press(Keys.ENTER);
        page.reload();

        page.shows(".frame-detail", MARKUP, "self 9");
        page.isSound();
    }

    @Test
    void aStackOf30000FramesOpensInTheAppAndOffline() throws IOException {
        drop("deep.txt", "main" + ";again".repeat(29_998) + ";" + MARKUP + " 3\n");
        showsDropped();
        page.shows("#top", MARKUP);
        page.isSound();

        Path file = folder.resolve("deep.html");
        Cli.run("flame", folder.resolve("deep.txt"), "--limit", 0, "-o", file).orFail();
        page.open(file.toUri().toString());
        page.showsFlameGraph();
        page.type(".flame input", "onerror");
        page.shows(".matched", "100.0% matched");
        page.isSound();
    }

    @Test
    void aFileDroppedTwiceCountsOnceAndAnotherOfItsNameStaysApart() throws IOException {
        drop("same.txt", "main;first 5\n");
        showsDropped();
        page.open(server.url());
        page.type("input[type=file]", folder.resolve("same.txt").toString());
        showsDropped();
        drop("same.txt", "main;second 70\n");
        page.shows("#top", "second");

        assertThat(server.api("top?service=same.txt").get("total").asLong()).isEqualTo(5);
        assertThat(server.api("top?service=same.txt+(2)").get("total").asLong()).isEqualTo(70);
    }

    @Test
    void aBadFileAndABadFilterSayWhatIsWrong() throws IOException {
        drop("archive.zip", "PK\3\4");
        page.shows(".failure", "archive.zip", "a zip archive");
        page.open(server.url() + "/profile?service=none&thread=(");
        page.shows(".failure", "is not a regular expression");
        page.open(server.url() + "/profile?service=none");
        page.shows(".state", "no cpu samples in this time range");
        assertThat(page.consoleErrors()).allMatch(error -> error.contains("400"));
    }

    @Test
    void aNewServerAsksForItsTokenAndThenShowsTheAgentsFlags() throws IOException {
        try (Server guarded = Server.start(
                folder.resolve("data"), "--token-file", Files.writeString(folder.resolve("tokens"), "s3cret read\n"))) {
            page.open(guarded.url());
            page.type("#token", "s3cre", Keys.ENTER);
            page.shows(".failure", "not known");
            page.type("#token", "t", Keys.ENTER);
            page.shows(".flags", "-javaagent:", "-Ddwell.server=" + guarded.url());
            page.click("button", "Sign out");
            page.shows("h1", "Sign in");
            assertThat(page.consoleErrors()).allMatch(error -> error.contains("401"));
        }
    }
}
