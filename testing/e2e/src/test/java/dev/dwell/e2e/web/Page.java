package dev.dwell.e2e.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.dwell.e2e.kit.Browser;
import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** A browser, used as a person would: by what is on the screen, waiting until it is there. */
final class Page implements AutoCloseable {
    private final ChromeDriver browser;

    Page() {
        Assumptions.assumeTrue(
                Browser.isInstalled() || "true".equals(System.getenv("CI")), "needs chromium and chromedriver");
        browser = Browser.start();
    }

    void open(String url) {
        browser.get(url);
    }

    String address() {
        return java.net.URLDecoder.decode(browser.getCurrentUrl(), UTF_8);
    }

    void back() {
        browser.navigate().back();
    }

    void forward() {
        browser.navigate().forward();
    }

    void reload() {
        browser.navigate().refresh();
    }

    /** The page may draw an element afresh between finding it and using it. */
    void eventually(Runnable step) {
        await().atMost(Child.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step::run);
    }

    void shows(String selector, String... texts) {
        eventually(() -> assertThat(String.join("\n", texts(selector))).contains(texts));
    }

    List<String> texts(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .map(element -> element.getDomProperty("textContent"))
                .toList();
    }

    /** Clicks the first of these elements that has the text. */
    void click(String selector, String text) {
        eventually(() -> {
            List<WebElement> found = browser.findElements(By.cssSelector(selector)).stream()
                    .filter(element -> element.getDomProperty("textContent").contains(text))
                    .toList();
            assertThat(found).as(selector + " with " + text).isNotEmpty();
            found.get(0).click();
        });
    }

    void type(String selector, CharSequence... keys) {
        eventually(() -> browser.findElement(By.cssSelector(selector)).sendKeys(keys));
    }

    String attribute(String selector, String name) {
        return browser.findElement(By.cssSelector(selector)).getDomAttribute(name);
    }

    void dragOver(String selector) {
        eventually(() -> {
            new Actions(browser)
                    .moveToElement(browser.findElement(By.cssSelector(selector)), -200, 0)
                    .clickAndHold()
                    .moveByOffset(100, 0)
                    .moveByOffset(100, 0)
                    .release()
                    .perform();
            assertThat(address()).containsPattern("to=\\d+");
        });
    }

    /** Waits until the flame graph's first row has been painted. */
    void showsFlameGraph() {
        eventually(() -> assertThat(
                        browser.executeScript(
                                "return document.querySelector('.flame canvas').getContext('2d').getImageData(200, 2, 1, 1).data[3]"))
                .isNotEqualTo(0L));
    }

    /** Nothing is loading or failed, no name became an element, and the console has no script error or refused resource. */
    void isSound() {
        eventually(() -> assertThat(texts(".loading, [aria-busy=true]")).isEmpty());
        assertThat(texts(".failure, main img")).isEmpty();
        assertThat(browser.getTitle()).isNotEqualTo("ran");
        assertThat(consoleErrors()).isEmpty();
    }

    Object run(String script, Object... arguments) {
        return browser.executeScript(script, arguments);
    }

    /** Acts at a place in an element, given as shares of its width and height. */
    void at(String selector, double x, double y, UnaryOperator<Actions> action) {
        eventually(() -> {
            WebElement element = browser.findElement(By.cssSelector(selector));
            Dimension size = element.getSize();
            action.apply(new Actions(browser)
                            .moveToElement(element, (int) ((x - 0.5) * size.width), (int) ((y - 0.5) * size.height)))
                    .perform();
        });
    }

    /** 0 for the window's own. */
    void setWidth(int pixels) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", pixels, "height", 0, "deviceScaleFactor", 0, "mobile", false));
    }

    /** What axe-core finds against WCAG 2.1 A and AA. */
    List<?> accessibilityFaults() throws IOException {
        browser.executeScript(Files.readString(Product.built("apps/web/node_modules/axe-core/axe.min.js")));
        return (List<?>) browser.executeAsyncScript("""
                axe.run({runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa']}).then(result => arguments[0](
                    result.violations.map(one => one.id + ': ' + one.nodes.slice(0, 3).map(node => node.target + ' ' + node.failureSummary))))""");
    }

    /** Those since the last call. */
    List<String> consoleErrors() {
        return browser.manage().logs().get("browser").getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        browser.quit();
    }
}
