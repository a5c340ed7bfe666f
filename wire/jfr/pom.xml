<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.dwell</groupId><artifactId>dwell-parent</artifactId><version>0.1.0</version><relativePath>../../pom.xml</relativePath></parent>
  <artifactId>dwell-jfr</artifactId>
  <description>JFR chunks: reading by metadata, and rewriting with only the allowed events.</description>

  <properties>
    <maven.compiler.release>11</maven.compiler.release>
  </properties>
</project>
