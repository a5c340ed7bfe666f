<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.dwell</groupId><artifactId>dwell-parent</artifactId><version>0.1.0</version><relativePath>../../pom.xml</relativePath></parent>
  <artifactId>dwell-e2e</artifactId>
  <description>Tests of the packaged product, the kit that starts it, and the programs that it profiles.</description>

  <properties>
    <!-- The workloads run on every JDK that the agent supports. -->
    <maven.compiler.release>11</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-api</artifactId></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-otel</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-sdk-trace</artifactId><version>${otel.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-sdk-extension-autoconfigure</artifactId><version>${otel.version}</version><scope>provided</scope></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-e2e-spring</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <!-- Only so that they are built first: the tests start these programs on class paths of their own. -->
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-e2e-clinic</artifactId><version>${project.version}</version><type>pom</type><scope>test</scope><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-e2e-frameworks-previous</artifactId><version>${project.version}</version><type>pom</type><scope>test</scope><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-e2e-frameworks-javax</artifactId><version>${project.version}</version><type>pom</type><scope>test</scope><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-e2e-frameworks-async-previous</artifactId><version>${project.version}</version><type>pom</type><scope>test</scope><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-e2e-frameworks-ktor</artifactId><version>${project.version}</version><type>pom</type><scope>test</scope><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-formats</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-agent</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-shop</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-maven-plugin</artifactId><version>${project.version}</version><type>pom</type><scope>test</scope><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.5.1</version><scope>test</scope></dependency>
    <dependency><groupId>org.awaitility</groupId><artifactId>awaitility</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-cli</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-server</artifactId><version>${project.version}</version><type>test-jar</type><scope>test</scope></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-local-cluster</artifactId><version>${project.version}</version><scope>test</scope></dependency>
    <dependency><groupId>io.pyroscope</groupId><artifactId>agent</artifactId><version>2.1.2</version><scope>test</scope><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
    <dependency><groupId>org.seleniumhq.selenium</groupId><artifactId>selenium-chrome-driver</artifactId><version>4.53.0</version></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>opentelemetry-agent</id>
            <phase>generate-test-resources</phase>
            <goals><goal>copy</goal></goals>
            <configuration>
              <artifactItems>
                <artifactItem><groupId>io.opentelemetry.javaagent</groupId><artifactId>opentelemetry-javaagent</artifactId><version>${otel.agent.version}</version></artifactItem>
                <artifactItem><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-api</artifactId><version>1.38.0</version><outputDirectory>${project.build.directory}/old-sdk</outputDirectory></artifactItem>
                <artifactItem><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-api-incubator</artifactId><version>1.38.0-alpha</version><outputDirectory>${project.build.directory}/old-sdk</outputDirectory></artifactItem>
                <artifactItem><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-context</artifactId><version>1.38.0</version><outputDirectory>${project.build.directory}/old-sdk</outputDirectory></artifactItem>
                <artifactItem><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-sdk-common</artifactId><version>1.38.0</version><outputDirectory>${project.build.directory}/old-sdk</outputDirectory></artifactItem>
                <artifactItem><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-sdk-trace</artifactId><version>1.38.0</version><outputDirectory>${project.build.directory}/old-sdk</outputDirectory></artifactItem>
              </artifactItems>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.directory}</outputDirectory>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>full-check</id>
      <activation><property><name>env.DWELL_TEST_FULL</name><value>1</value></property></activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <id>opensearch</id>
                <phase>generate-test-resources</phase>
                <goals><goal>unpack</goal></goals>
                <configuration>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.opensearch.distribution.integ-test-zip</groupId><artifactId>opensearch</artifactId><version>2.19.6</version><type>zip</type>
                      <fileMappers><fileMapper implementation="org.codehaus.plexus.components.io.filemappers.RegExpFileMapper"><pattern>^[^/]+</pattern><replacement>opensearch</replacement></fileMapper></fileMappers>
                    </artifactItem>
                  </artifactItems>
                  <outputDirectory>${project.build.directory}</outputDirectory>
                  <silent>true</silent>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
