package dev.dwell.e2e.kit;

import java.io.File;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Starts the Chromium on the {@code PATH}, headless, at the size of a laptop's screen. */
public final class Browser {
    private Browser() {}

    public static boolean isInstalled() {
        return find("chromedriver").isPresent();
    }

    /** The caller must {@code quit} it. */
    public static ChromeDriver start() {
        ChromeOptions options = new ChromeOptions()
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage");
        if ("root".equals(System.getProperty("user.name"))) {
            // Chromium refuses to start as root with its sandbox.
            options.addArguments("--no-sandbox");
        }
        find("chromium").or(() -> find("chromium-browser")).ifPresent(options::setBinary);
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL"));
        File driver =
                find("chromedriver").orElseThrow(() -> new IllegalStateException("chromedriver is not on the PATH"));
        ChromeDriver browser = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
        browser.manage().window().setSize(new Dimension(1440, 1000));
        return browser;
    }

    private static Optional<File> find(String program) {
        return Arrays.stream(
                        Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }
}
