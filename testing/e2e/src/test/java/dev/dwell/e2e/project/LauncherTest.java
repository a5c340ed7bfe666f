package dev.dwell.e2e.project;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Cli;
import dev.dwell.e2e.kit.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
    @Test
    void aCopyOfAUsedInstallationSharesItsOwnClasses(@TempDir Path folder) throws IOException {
        Path stacks = Files.writeString(folder.resolve("stacks.txt"), "a;b 1\n");
        Path copy = folder.resolve("copy");
        Cli.run("top", stacks).orFail();
        try (Child cp = Child.start(
                List.of("cp", "-Rp", Product.built("apps/cli/target/dwell").toString(), copy.toString()))) {
            cp.finish().orFail();
        }

        ProcessBuilder top = new ProcessBuilder(copy.resolve("bin/dwell").toString(), "top", stacks.toString());
        top.environment().put("DWELL_JAVA_OPTS", "-Xlog:class+load");
        try (Child child = Child.start(top)) {
            assertThat(child.finish().orFail().out().lines())
                    .anyMatch(line -> line.contains("dev.dwell.cli.Main source: shared objects file"));
        }
    }
}
