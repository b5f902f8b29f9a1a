<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>streaming-core</artifactId>
  <description>The API that stages are written against.</description>

  <properties>
    <maven.compiler.release>${jar.release}</maven.compiler.release>
    <api.sources>sluice/*.java,sluice/bytes/*.java</api.sources>
  </properties>

  <dependencies>
    <!-- For the shortest digits of a double. The runtime brings it, so users do not compile against it. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
