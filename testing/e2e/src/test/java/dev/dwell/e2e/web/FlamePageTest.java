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
            assertThat(page.texts("input[type=file], .drop")).isEmpty();
            page.click("button", "Sign out");
            page.shows("h1", "Sign in");
            assertThat(page.consoleErrors()).allMatch(error -> error.contains("401"));
        }
    }

    @Test
    void twoFilesAreComparedInTheOrderGivenAndCanBeSwappedSearchedAndRemoved() throws IOException {
        Path before = Files.writeString(
                folder.resolve("z-old.txt"), "app.A.run;java.util.A.get;java.util.A.gone 250\napp.A.run 750\n");
        Path after = Files.writeString(folder.resolve("a-new.txt"), "app.A.run 1010\n");
        try (Server own = Server.start(folder.resolve("data"))) {
            page.open(own.url());
            page.type("input[type=file]", before + "\n" + after);
            page.shows("#services", "z-old.txt", "a-new.txt");

            page.open(own.url() + "/compare?service=a-new.txt&per=run&fold=true&search=gone");
            page.shows(".caption", "1 k → 1.01 k", "within noise");
            page.shows(".matched", "25.0% → 0.0%");
            page.shows(".timeline", "no timeline");
            page.click("a", "Swap");
            page.shows(".caption", "1.01 k → 1 k");
            page.type(".flame input", "(");
            page.shows(".flame", "Not a regular expression");

            page.click("nav a", "Overview");
            assertThat(page.address()).doesNotContain("from=");
            page.click("#services button", "Remove");
            page.eventually(() -> assertThat(page.texts("#services tbody tr")).hasSize(1));
            page.isSound();
            page.open("about:blank");
        }
    }

    @Test
    void aFileThatFailedCanBeChosenAgainAndAnotherDroppedAnywhere() throws IOException {
        drop("again.txt", "PK\3\4");
        page.shows(".failure", "again.txt");
        page.type(
                "input[type=file]",
                Files.writeString(folder.resolve("again.txt"), "main;mended 5\n")
                        .toString());
        page.shows("#top", "mended");

        page.run("""
                const files = new DataTransfer();
                files.items.add(new File(['main;dropped 5'], 'dropped.txt'));
                document.querySelector('nav').dispatchEvent(new DragEvent('drop', {dataTransfer: files, bubbles: true}))""");
        page.shows("#top", "dropped");
        assertThat(page.consoleErrors()).allMatch(error -> error.contains("400"));
    }

    @Test
    void theApplicationsRowAgreesWithItsCallersPanelAndAMenuClosesOnEscape() throws IOException {
        drop("owner.txt", "app.A.run;java.util.A.get 70\napp.A.run 30\n");
        showsDropped();
        page.type("select[name=by]", "app");
        page.eventually(() -> assertThat(page.texts("#top tbody tr")).hasSize(1));
        page.click("#top a", "A.run");
        page.shows("main", "100 in all (100.0%), 100 self");

        page.click("summary", "Export");
        page.shows(".menu[open]", "folding and inversion do not apply");
        page.type(".menu[open] summary", Keys.ESCAPE);
        assertThat(page.texts(".menu[open]")).isEmpty();
    }

    @Test
    void theOfflinePageInvertsAndKeepsItsViewInItsAddress() throws IOException {
        Path file = folder.resolve("page.html");
        Cli.run("flame", Files.writeString(folder.resolve("a.txt"), "a;leaf 4\nb;leaf 3\n"), "-o", file)
                .orFail();
        page.open(file.toUri().toString());
        page.click("button", "Inverted");
        press(Keys.DOWN, Keys.ENTER);
        page.reload();

        page.shows(".frame-detail", "leaf", "7 (100.0%)");
        page.isSound();
    }
}
