<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.dwell</groupId><artifactId>dwell-parent</artifactId><version>0.1.0</version><relativePath>../../pom.xml</relativePath></parent>
  <artifactId>dwell-host</artifactId>
  <description>Reads /proc, cgroup v1 and v2, and pressure files under a given root.</description>

  <properties>
    <maven.compiler.release>11</maven.compiler.release>
  </properties>
</project>
