<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nightgrid</groupId>
    <artifactId>nightgrid</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nightgrid-launcher</artifactId>
  <description>Runs in each pod: forms the gang, starts MPI, takes and restores checkpoints.</description>

  <properties>
    <command.name>nightgrid-launcher</command.name>
    <command.main>io.nightgrid.launcher.app.Main</command.main>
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
