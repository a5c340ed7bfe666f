<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.dwell</groupId><artifactId>dwell-parent</artifactId><version>0.1.0</version><relativePath>../../pom.xml</relativePath></parent>
  <artifactId>dwell-junit</artifactId>
  <description>Limits on what a test or a block allocates, with no agent.</description>

  <dependencies>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-core</artifactId></dependency>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-api</artifactId><scope>provided</scope></dependency>
    <dependency><groupId>org.junit.platform</groupId><artifactId>junit-platform-testkit</artifactId><scope>test</scope></dependency>
  </dependencies>
</project>
