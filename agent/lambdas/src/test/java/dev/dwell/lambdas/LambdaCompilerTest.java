package dev.dwell.lambdas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LambdaCompilerTest {
    @TempDir
    Path folder;

    static final class Serial {
        final Runnable task = (Runnable & Serializable) () -> {};
    }

    @Test
    void compiledLambdasGiveWhatTheJvmsOwnDo() throws Exception {
        Path[] files = {copy(Shapes.class), copy(Shapes.Named.class), copy(Shapes.Child.class)};

        LambdaCompiler.compile(folder);

        for (Path file : files) {
            assertThat(file).content(StandardCharsets.ISO_8859_1).doesNotContain("LambdaMetafactory");
        }
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
            Supplier<?> compiled = (Supplier<?>)
                    loader.loadClass(Shapes.class.getName()).getConstructor().newInstance();
            assertThat(compiled.get()).isEqualTo(new Shapes().get());
        }
    }

    @Test
    void anyOtherLinkingAtRunTimeFailsTheBuild() throws IOException {
        copy(Serial.class);

        assertThatThrownBy(() -> LambdaCompiler.compile(folder)).hasMessageContainingAll("$Serial.", "altMetafactory");
    }

    private Path copy(Class<?> type) throws IOException {
        String name = type.getName().replace('.', '/') + ".class";
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        try (InputStream in = type.getClassLoader().getResourceAsStream(name)) {
            Files.copy(in, file);
        }
        return file;
    }
}
