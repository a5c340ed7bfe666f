package dev.dwell.e2e.prove;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dwell.e2e.kit.Child;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real Maven builds, offline, with a local repository that has this build's artifacts and links to all others. */
class MavenPluginTest {
    private static final String VERSION = System.getProperty("dwell.version");
    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>com.acme</groupId><artifactId>orders</artifactId><version>1</version>
              <properties><maven.compiler.release>17</maven.compiler.release></properties>
              <dependencies>
                <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>%s</version><scope>test</scope></dependency>
              </dependencies>
              <build><plugins>
                <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
                <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
                <plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
                <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.4</version>
                  <configuration><argLine>-Down=kept</argLine></configuration></plugin>
                <plugin><artifactId>maven-failsafe-plugin</artifactId><version>3.5.4</version>
                  <executions><execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution></executions></plugin>
                <plugin><groupId>dev.dwell</groupId><artifactId>dwell-maven-plugin</artifactId><version>%s</version>
                  <executions><execution><goals><goal>agent</goal><goal>gate</goal></goals></execution></executions></plugin>
              </plugins></build>
            </project>
            """;
    private static final String TEST = """
            package com.acme;
            class %s {
                static volatile Object sink;
                @org.junit.jupiter.api.Test void fills() {
                    org.junit.jupiter.api.Assertions.assertEquals("kept", System.getProperty("own"));
                    for (int i = 0; i < Integer.getInteger("%s", 100) * 1024; i++) sink = new byte[1008];
                }
            }
            """;

    @TempDir
    Path folder;

    private Path project;

    @BeforeEach
    void makeProject() throws IOException {
        project = folder.resolve("my orders");
        Path tests = Files.createDirectories(project.resolve("src/test/java/com/acme"));
        Files.writeString(
                project.resolve("pom.xml"),
                POM.formatted(Test.class.getPackage().getImplementationVersion(), VERSION));
        Files.writeString(tests.resolve("CartTest.java"), TEST.formatted("CartTest", "cart"));
        Files.writeString(tests.resolve("CheckoutIT.java"), TEST.formatted("CheckoutIT", "checkout"));
        Path local = Product.locationOf(Test.class).resolve("../../../../../..").normalize();
        Files.createDirectories(folder.resolve("repository/dev/dwell"));
        try (Stream<Path> groups = Files.list(local)) {
            for (Path group : groups.filter(each -> !each.endsWith("dev")).toList()) {
                Files.createSymbolicLink(folder.resolve("repository").resolve(group.getFileName()), group);
            }
        }
        install("parent", ".");
        for (String module :
                List.of("wire/protocol", "wire/jfr", "analysis/core", "analysis/formats", "apps/maven-plugin")) {
            install(module.substring(module.indexOf('/') + 1), module);
        }
    }

    private void install(String name, String module) throws IOException {
        String file = "dwell-" + name + "-" + VERSION;
        Path place = Files.createDirectories(
                folder.resolve("repository/dev/dwell/dwell-" + name).resolve(VERSION));
        Files.copy(Product.built(module + "/pom.xml"), place.resolve(file + ".pom"));
        if (!name.equals("parent")) {
            Files.copy(Product.built(module + "/target/" + file + ".jar"), place.resolve(file + ".jar"));
        }
    }

    private Result build(String... more) {
        List<String> command = new ArrayList<>(List.of(
                "mvn",
                "-B",
                "-o",
                "-Dmaven.repo.local=" + folder.resolve("repository"),
                "-DargLine=-Down=kept",
                "verify"));
        command.addAll(List.of(more));
        ProcessBuilder builder = new ProcessBuilder(command).directory(project.toFile());
        builder.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
        try (Child child = Child.start(builder)) {
            return child.finish();
        }
    }

    @Test
    void aBuildFailsOnARegressionAndOnlyThen() {
        build("dev.dwell:dwell-maven-plugin:baseline").orFail();
        assertThat(project.resolve("dwell-baseline.tsv"))
                .content()
                .contains("com.acme.CartTest.fills", "com.acme.CheckoutIT.fills")
                .hasSizeLessThan(10_000);

        assertThat(build("-Ddwell.maxTotal=300MB").orFail().out())
                .contains("A growth of 5.0% or more is ruled out", "within its budget of 300 MB");

        Result worse = build("-Dcheckout=140");
        assertThat(worse.status()).isEqualTo(1);
        assertThat(worse.out()).contains("BUILD FAILURE", "com.acme.CheckoutIT.fills went from");
        assertThat(project.resolve("target/dwell/report.md")).content().contains("alloc: fail");
    }
}
