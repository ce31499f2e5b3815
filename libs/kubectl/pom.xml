<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nightgrid</groupId>
    <artifactId>nightgrid</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>nightgrid-kubectl</artifactId>
  <description>Reaches the API server through kubectl, and binds its answers to the API types.</description>

  <dependencies>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-common</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-crds</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-scheduler</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
