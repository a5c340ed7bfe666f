<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.dwell</groupId><artifactId>dwell-parent</artifactId><version>0.1.0</version><relativePath>../../pom.xml</relativePath></parent>
  <artifactId>dwell-otel</artifactId>
  <description>Makes OpenTelemetry's local root spans Dwell requests.</description>

  <properties>
    <maven.compiler.release>11</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-api</artifactId></dependency>
    <dependency><groupId>io.opentelemetry</groupId><artifactId>opentelemetry-sdk-extension-autoconfigure-spi</artifactId><version>${otel.version}</version><scope>provided</scope></dependency>
  </dependencies>
</project>
