<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>dev.dwell</groupId><artifactId>dwell-parent</artifactId><version>0.1.0</version><relativePath>../../../../pom.xml</relativePath></parent>
  <artifactId>dwell-e2e-frameworks-javax</artifactId>
  <description>The same servers on the javax APIs, in versions that run on JDK 11.</description>

  <dependencies>
    <dependency><groupId>dev.dwell</groupId><artifactId>dwell-e2e-frameworks</artifactId><version>${project.version}</version><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
    <dependency><groupId>org.apache.tomcat.embed</groupId><artifactId>tomcat-embed-core</artifactId><version>9.0.83</version></dependency>
    <dependency><groupId>org.eclipse.jetty</groupId><artifactId>jetty-servlet</artifactId><version>10.0.26</version></dependency>
    <dependency><groupId>io.undertow</groupId><artifactId>undertow-servlet</artifactId><version>2.2.37.Final</version></dependency>
    <dependency><groupId>org.glassfish.jersey.containers</groupId><artifactId>jersey-container-servlet</artifactId><version>2.47</version></dependency>
    <dependency><groupId>org.glassfish.jersey.inject</groupId><artifactId>jersey-hk2</artifactId><version>2.47</version></dependency>
    <dependency><groupId>org.jboss.resteasy</groupId><artifactId>resteasy-core</artifactId><version>4.7.9.Final</version></dependency>
    <dependency><groupId>com.h2database</groupId><artifactId>h2</artifactId><version>2.5.252</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId></dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/programs.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet><includes><include>dev.dwell:dwell-e2e-frameworks</include></includes></artifactSet>
              <filters><filter><artifact>*:*</artifact><excludes><exclude>META-INF/**</exclude></excludes></filter></filters>
              <relocations>
                <relocation><pattern>jakarta</pattern><shadedPattern>javax</shadedPattern></relocation>
                <relocation><pattern>org.eclipse.jetty.ee11</pattern><shadedPattern>org.eclipse.jetty</shadedPattern></relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>build-classpath</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>dev.dwell</excludeGroupIds>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
