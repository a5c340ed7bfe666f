package dev.dwell.agent.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.agent.health.Health;
import dev.dwell.agent.health.Log;
import dev.dwell.protocol.v1.Batch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RollingFilesTest {
    @TempDir
    Path folder;

    @Test
    void keepsTheNewestWithinTheSizeAcrossRestartsAndTouchesNothingElse() throws IOException {
        Path notes = Files.writeString(folder.resolve("shop_notes.dwell"), "x".repeat(100_000));
        write("shop_eu", "a-1", 1);
        write("shop", "b-1", 100);
        write("shop", "c-1", 100);

        List<File> own = List.of(folder.toFile().listFiles((parent, name) -> name.matches("shop_.-1_.*")));
        assertThat(own.stream().mapToLong(File::length).sum()).isBetween(64_000L, 80_000L);
        assertThat(own).allMatch(file -> file.getName().startsWith("shop_c-1_"));
        assertThat(notes).exists();
        assertThat(folder.resolve("shop_eu_a-1_00000000.dwell")).exists();
    }

    @Test
    void aServiceNameCannotLeaveTheFolder() {
        write("../up", "a-1", 1);

        assertThat(folder.toFile().list()).containsExactly("_._up_a-1_00000000.dwell");
    }

    private void write(String service, String instance, int batches) {
        RollingFiles files = new RollingFiles(folder, 80_000, new Health(new Log(line -> {})));
        for (int i = 0; i < batches; i++) {
            files.accept(Batch.newBuilder()
                    .setService(service)
                    .setInstance(instance)
                    .setSequence(i)
                    .putLabels("padding", "s".repeat(1000))
                    .build());
        }
        files.close(0);
    }
}
