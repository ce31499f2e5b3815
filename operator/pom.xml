<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nightgrid</groupId>
    <artifactId>nightgrid</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nightgrid-operator</artifactId>
  <description>Windows, pools, the queue and the life of each job.</description>

  <dependencies>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-crds</artifactId>
    </dependency>
  </dependencies>
</project>
