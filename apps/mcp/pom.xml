<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.dwell</groupId><artifactId>dwell-parent</artifactId><version>0.1.0</version><relativePath>../../pom.xml</relativePath></parent>
  <artifactId>dwell-mcp</artifactId>
  <description>The reports as tools of the Model Context Protocol.</description>

  <dependencies>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-formats</artifactId></dependency>
    <dependency><groupId>io.modelcontextprotocol.sdk</groupId><artifactId>mcp-json-jackson2</artifactId><version>2.0.1</version></dependency>
  </dependencies>
</project>
