<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nightgrid</groupId>
    <artifactId>nightgrid</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>nightgrid-common</artifactId>
  <description>Small helpers that several modules need, with no dependencies.</description>
</project>
