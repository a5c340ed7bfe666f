package dev.dwell.agent.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceNameTest {
    @TempDir
    Path folder;

    private String serviceOf(String jarName, String entry, String text, String fromTracer) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Implementation-Title", "title");
        Path jar = folder.resolve(jarName);
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            out.putNextEntry(new JarEntry("BOOT-INF/classes/" + entry));
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        Properties properties = new Properties();
        properties.putAll(
                Map.of("java.class.path", "" + jar, "sun.java.command", jar + " --a", "user.dir", "" + folder));
        return new Identity(new Settings("", properties, Map.of()), properties, Map.of("TEAM", "blue"))
                .service(fromTracer);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spring:\n  main:\n    name: no\n  application:\n    name: blue-orders # ours\n",
                "\uFEFFspring:\r\n    application:\r\n        name: 'blue-orders'\r\n",
                "other:\n  name: no\nspring.application.name: \"${TEAM}-${APP:orders}\"\n"
            })
    void springsNameIsFoundInYamlAsPeopleWriteIt(String yaml) throws IOException {
        assertThat(serviceOf("app.jar", "application.yml", yaml, null)).isEqualTo("blue-orders");
    }

    @Test
    void theTracersNameComesFirstThenSpringsThenTheJars() throws IOException {
        String named = "spring.application.name = orders\r\n";

        assertThat(serviceOf("app.jar", "application.properties", named, "traced"))
                .isEqualTo("traced");
        assertThat(serviceOf("shop.jar", "application.properties", named, null)).isEqualTo("orders");
        assertThat(serviceOf("shop.jar", "application.properties", "", null)).isEqualTo("shop");
        assertThat(serviceOf("app.jar", "application.properties", "", "app")).isEqualTo("title");
    }

    @Test
    void theVersionIsALabelsOrElseTheBuilds() throws IOException {
        serviceOf("shop.jar", "META-INF/build-info.properties", "build.version=3.1", null);
        Properties properties = new Properties();
        String jar = folder.resolve("shop.jar").toString();
        properties.putAll(Map.of("java.class.path", jar, "sun.java.command", jar));
        Function<Map<String, String>, String> version =
                environment -> new Identity(new Settings("", properties, environment), properties, environment)
                        .labels()
                        .get("version");

        assertThat(version.apply(Map.of())).isEqualTo("3.1");
        assertThat(version.apply(Map.of("OTEL_RESOURCE_ATTRIBUTES", "service.version=4")))
                .isEqualTo("4");
        assertThat(version.apply(Map.of("OTEL_RESOURCE_ATTRIBUTES", "service.version=4", "DWELL_LABELS", "version=5")))
                .isEqualTo("5");
    }
}
