<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>test-pipelines</artifactId>
  <description>The JUnit kit for stages and jobs.</description>

  <properties>
    <maven.compiler.release>${jar.release}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>streaming-runner</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>
</project>
