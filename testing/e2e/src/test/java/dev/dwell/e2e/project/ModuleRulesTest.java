package dev.dwell.e2e.project;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import dev.dwell.e2e.kit.Product;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The direction of the arrows in docs/architecture.md. */
class ModuleRulesTest {
    private static JavaClasses classesOf(String module) {
        return new ClassFileImporter().importPath(Product.built(module + "/target/classes"));
    }

    @ParameterizedTest
    @CsvSource({
        "agent/api,api",
        "wire/protocol,protocol",
        "wire/jfr,jfr",
        "wire/host,host",
        "analysis/core,core",
        "agent/otel,otel api",
        "agent/lambdas,lambdas",
        "agent/runtime,agent api otel protocol jfr host",
        "analysis/formats,formats core protocol jfr",
        "server/node,server formats core protocol jfr",
        "server/duckdb,duckdb server core",
        "server/clickhouse,clickhouse server core",
        "server/kafka,kafka server core protocol",
        "apps/mcp,mcp formats core",
        "apps/junit,junit core",
        "apps/maven-plugin,maven formats core"
    })
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        Set<String> used = classesOf(module).stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(dependency ->
                        dependency.getTargetClass().getBaseComponentType().getPackageName())
                .filter(name -> name.startsWith("dev.dwell."))
                .map(name -> name.split("\\.")[2])
                .collect(Collectors.toSet());

        assertThat(used).contains(allowed.split(" ")[0]).isSubsetOf(allowed.split(" "));
    }

    /** Before JDK 24 they take direct memory, and where that has run out they force a full collection and then fail. */
    @ParameterizedTest
    @ValueSource(strings = {"agent/runtime", "wire/host"})
    void theAgentReadsAndWritesNoFileThroughAChannel(String module) {
        assertThat(classesOf(module).stream()
                        .flatMap(type -> type.getMethodCallsFromSelf().stream())
                        .map(call -> call.getTarget().getFullName()))
                .anyMatch(method -> method.startsWith("java.nio.file.Files."))
                .noneMatch(
                        method -> method.matches(
                                "java.nio.channels.*|java.nio.file.Files.(new(In|Out|Buffered|Byte)|read(All|String)|write|lines|copy).*"));
    }

    @Test
    void theCoreDoesNoInputOrOutput() {
        ArchRuleDefinition.noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.io..", "java.nio.file..", "java.net..", "java.sql..")
                .check(classesOf("analysis/core"));
    }
}
