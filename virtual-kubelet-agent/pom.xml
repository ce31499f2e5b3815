<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nightgrid</groupId>
    <artifactId>nightgrid</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nightgrid-agent</artifactId>
  <description>Is a workstation's Node, senses its owner and runs pods as host processes.</description>

  <properties>
    <command.name>nightgrid-agent</command.name>
    <command.main>io.nightgrid.agent.app.Main</command.main>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
