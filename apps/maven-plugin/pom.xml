<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.dwell</groupId><artifactId>dwell-parent</artifactId><version>0.1.0</version><relativePath>../../pom.xml</relativePath></parent>
  <artifactId>dwell-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <description>Records a build's tests, and fails the build on a regression.</description>

  <dependencies>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-formats</artifactId></dependency>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-agent</artifactId><scope>provided</scope><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
    <dependency><groupId>org.apache.maven</groupId><artifactId>maven-plugin-api</artifactId><version>3.9.9</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.maven</groupId><artifactId>maven-core</artifactId><version>3.9.9</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.maven.plugin-tools</groupId><artifactId>maven-plugin-annotations</artifactId><version>3.15.1</version><scope>provided</scope></dependency>
  </dependencies>

  <prerequisites><maven>3.8.1</maven></prerequisites>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <executions>
          <execution>
            <id>agent</id>
            <phase>prepare-package</phase>
            <goals><goal>copy-resources</goal></goals>
            <configuration>
              <outputDirectory>${project.build.outputDirectory}</outputDirectory>
              <resources>
                <resource><directory>../../agent/runtime/target</directory><includes><include>dwell-agent.jar</include></includes></resource>
              </resources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>3.15.1</version>
        <configuration><goalPrefix>dwell</goalPrefix></configuration>
      </plugin>
      <plugin>
        <!-- Only resolved, so that the builds which test this plugin can run offline. -->
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.4</version>
        <configuration><skip>true</skip></configuration>
        <executions>
          <execution><phase>package</phase><goals><goal>integration-test</goal></goals></execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
