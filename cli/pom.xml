<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.nightgrid</groupId>
    <artifactId>nightgrid</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>nightgrid-cli</artifactId>
  <description>The kubectl plugin.</description>

  <properties>
    <command.name>kubectl-nightgrid</command.name>
    <command.main>io.nightgrid.cli.Main</command.main>
    <command.header>${project.basedir}/src/main/sh/command-header.sh</command.header>
    <!-- The JVM's own warnings would otherwise end up in a manifest or a report. It must not raise
         its limit on open files either, since submit gives that limit to batch jobs. -->
    <command.options>-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-MaxFDLimit</command.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-common</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-crds</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-kubectl</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-solver-inputs</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-scheduler</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-storage</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>io.nightgrid</groupId>
      <artifactId>nightgrid-batch-script</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.spullara.mustache.java</groupId>
      <artifactId>compiler</artifactId>
      <version>0.9.14</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <id>help</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <java classname="io.nightgrid.cli.PrebuiltHelp" classpathref="maven.runtime.classpath" fork="true" failonerror="true">
                  <jvmarg line="${command.options}"/>
                  <arg value="${project.build.outputDirectory}"/>
                </java>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>completion</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <copy file="${project.build.outputDirectory}/io/nightgrid/cli/completion/kubectl_complete-nightgrid" todir="${root}/bin"/>
                <chmod file="${root}/bin/kubectl_complete-nightgrid" perm="755"/>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
