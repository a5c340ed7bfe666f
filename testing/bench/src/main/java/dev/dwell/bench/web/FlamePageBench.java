package dev.dwell.bench.web;

import dev.dwell.core.Units;
import dev.dwell.e2e.kit.Browser;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Product;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.openqa.selenium.chrome.ChromeDriver;

/** Draws and zooms one profile in Dwell's page and in jfr-converter's: {@code bench/run flame-page}. */
public final class FlamePageBench {
    private static final int NODES = 100_000;
    private static final int RUNS = 7;

    /** Runs before the page's own scripts. Notes when the frame after the first drawn rectangle has been shown. */
    private static final String WATCH = """
            const fill = CanvasRenderingContext2D.prototype.fillRect;
            window.nextDrawing = () => new Promise((resolve) => {
              CanvasRenderingContext2D.prototype.fillRect = function (...rectangle) {
                CanvasRenderingContext2D.prototype.fillRect = fill;
                requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
                fill.apply(this, rectangle);
              };
            });
            window.firstDrawing = nextDrawing();
            """;

    /** From the first byte of the file, so that parsing the data counts for both pages. */
    private static final String DRAW =
            "firstDrawing.then((at) => arguments[0](at - performance.getEntriesByType('navigation')[0].responseStart));";

    /** Clicks a frame in the third row, which both pages draw from the top. */
    private static final String ZOOM = """
            const canvas = document.querySelector('canvas');
            const box = canvas.getBoundingClientRect();
            const at = {bubbles: true, clientX: box.left + box.width / 10, clientY: box.top + 42};
            canvas.dispatchEvent(new MouseEvent('mousemove', at));
            setTimeout(() => {
              const start = performance.now();
              nextDrawing().then((end) => arguments[0](end - start));
              canvas.dispatchEvent(new MouseEvent('click', at));
            }, 300);
            """;

    private FlamePageBench() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createDirectories(Product.root().resolve("testing/bench/target/flame-page"));
        Path wide = Files.write(folder.resolve("wide.collapsed"), wideProfile());
        Path deep = Files.writeString(
                folder.resolve("deep.collapsed"), "app.Main.main" + ";app.Parser.descend".repeat(29_999) + " 1\n");
        ChromeDriver browser = Browser.start();
        try {
            browser.executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", WATCH));
            measure(browser, "Dwell, 100,000 nodes", dwellPage(wide));
            measure(browser, "jfr-converter, 100,000 nodes", converterPage(wide));
            measure(browser, "Dwell, 30,000 deep", dwellPage(deep));
        } finally {
            browser.quit();
        }
        long gzipped = 0;
        for (String asset : List.of("index.html", "app.js", "app.css", "icon.svg")) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new GZIPOutputStream(packed)) {
                Files.copy(Product.built("apps/web/target/classes/dev/dwell/web/" + asset), out);
            }
            gzipped += packed.size();
        }
        System.out.println("the app, gzipped: " + Units.size((double) gzipped));
    }

    /** A random tree in which each node is a stack. */
    private static List<String> wideProfile() {
        Random random = new Random(1);
        List<String> stacks = new ArrayList<>(List.of("app.Main.main"));
        Set<String> seen = new HashSet<>();
        while (stacks.size() < NODES) {
            int parent = random.nextInt(4) == 0 ? random.nextInt(stacks.size()) : stacks.size() - 1;
            String stack =
                    stacks.get(parent) + ";com.example.Component" + random.nextInt(600) + ".handle" + random.nextInt(8);
            if (seen.add(stack)) {
                stacks.add(stack);
            }
        }
        return stacks.stream()
                .map(stack -> stack + " " + (1 + random.nextInt(10)))
                .toList();
    }

    private static Path dwellPage(Path profile) {
        Path page = Path.of(profile + ".dwell.html");
        Cli.run("flame", profile, "--limit", 0, "-o", page).orFail();
        return page;
    }

    private static Path converterPage(Path profile) {
        Path page = Path.of(profile + ".converter.html");
        String converter = Product.locationOf(one.convert.FlameGraph.class).toString();
        try (Child child = Child.start(
                List.of(Jdk.current().java(), "-jar", converter, "--inverted", profile.toString(), page.toString()))) {
            child.finish().orFail();
        }
        return page;
    }

    private static void measure(ChromeDriver browser, String title, Path page) throws IOException {
        double[] draws = new double[RUNS];
        double[] zooms = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            browser.get("about:blank");
            browser.get(page.toUri().toString());
            draws[run] = ((Number) Objects.requireNonNull(browser.executeAsyncScript(DRAW))).doubleValue();
            zooms[run] = ((Number) Objects.requireNonNull(browser.executeAsyncScript(ZOOM))).doubleValue();
        }
        Arrays.sort(draws);
        Arrays.sort(zooms);
        System.out.printf(
                "%-30s drawn in %4.0f ms, zooms in %3.0f ms, file %s%n",
                title, draws[RUNS / 2], zooms[RUNS / 2], Units.size((double) Files.size(page)));
    }
}
