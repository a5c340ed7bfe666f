<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.dwell</groupId><artifactId>dwell-parent</artifactId><version>0.1.0</version><relativePath>../../pom.xml</relativePath></parent>
  <artifactId>dwell-clickhouse</artifactId>
  <description>The fleet's store.</description>

  <dependencies>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-server</artifactId></dependency>
    <dependency><groupId>com.clickhouse</groupId><artifactId>client-v2</artifactId><version>0.11.2</version></dependency>
    <dependency><groupId>com.carrotsearch</groupId><artifactId>hppc</artifactId><version>0.10.0</version></dependency>
  </dependencies>
</project>
