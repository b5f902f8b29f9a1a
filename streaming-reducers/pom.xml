<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>streaming-reducers</artifactId>
  <description>The stock reducers.</description>

  <properties>
    <maven.compiler.release>${jar.release}</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>streaming-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>com.datadoghq</groupId>
      <artifactId>sketches-java</artifactId>
      <version>0.8.3</version>
    </dependency>
    <!-- For HyperLogLog. DataSketches has no release that runs on both Java 17 and Java 25. -->
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
    </dependency>
    <dependency>
      <groupId>sluice</groupId>
      <artifactId>streaming-runtime</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>
</project>
