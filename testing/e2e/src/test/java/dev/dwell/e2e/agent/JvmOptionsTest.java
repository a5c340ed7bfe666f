package dev.dwell.e2e.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Recording;
import dev.dwell.e2e.kit.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent beside options that the application has for its own reasons. */
class JvmOptionsTest {
    @TempDir
    Path folder;

    @Test
    void anAotCacheIsTrainedWithoutHooksAndUsedWithThem() {
        assumeTrue(Jdk.newest().feature() >= 25, "older JDKs have no such cache");
        Path cache = folder.resolve("app.aot");
        Path jar = folder.resolve("app.jar");
        String classes = Product.locationOf(Hardship.class).toString();
        ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, "cf", "" + jar, "-C", classes, ".");

        Result training = run(jar, "training", "-XX:AOTCacheOutput=" + cache);
        assertThat(training.err()).contains("A hook is switched off", "AOT cache");
        assertThat(training.out()).doesNotContain("From ClassFileLoadHook");

        // With this mode the JVM refuses to start without the cache.
        run(jar, "production", "-XX:AOTCache=" + cache, "-XX:AOTMode=on");
        assertThat(new Recording(folder.resolve("production"))
                        .read(List.of("endpoints"))
                        .findValuesAsText("name"))
                .contains("Hardship.after");
    }

    private Result run(Path jar, String output, String... options) {
        Jvm jvm = Jvm.on(Jdk.newest())
                .agent("file=" + folder.resolve(output), "request.methods=" + Hardship.class.getName() + ".after")
                .options("-XX:ErrorFile=" + folder.resolve("crash.log"))
                .options(options)
                .classPath(jar);
        try (Child child = jvm.start(Hardship.class.getName(), "none")) {
            Result result = child.finish();
            assertThat(result.status()).as(result.out() + result.err()).isEqualTo(Hardship.OWN_STATUS);
            return result;
        }
    }
}
