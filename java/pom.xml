<?xml version="1.0" encoding="UTF-8"?>
<!-- Run scripts/build-plugins, which first builds the native library. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hancut</groupId>
  <artifactId>hancut-parent</artifactId>
  <version>0.3.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>lucene</module>
    <module>opensearch</module>
    <module>elasticsearch</module>
  </modules>

  <profiles>
    <profile>
      <id>benchmarks</id>
      <modules>
        <module>benchmarks</module>
      </modules>
    </profile>
  </profiles>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-01-01T00:00:00Z</project.build.outputTimestamp>
    <!-- Elasticsearch 8 still runs on Java 17. -->
    <maven.compiler.release>17</maven.compiler.release>
    <lucene.version>10.3.2</lucene.version>
    <!-- The oldest release that the zip installs on. -->
    <opensearch.version>3.0.0</opensearch.version>
    <!-- The only one: Elasticsearch lets no other kind of plugin load a native library. -->
    <elasticsearch.version>8.19.21</elasticsearch.version>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.3.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.14.1</version>
          <configuration>
            <showWarnings>true</showWarnings>
            <failOnWarning>true</failOnWarning>
            <compilerArgs>
              <arg>-Xlint:all,-classfile,-path,-processing</arg>
            </compilerArgs>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.4</version>
          <configuration>
            <argLine>--enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -Xmx96m</argLine>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
        <plugin>
          <artifactId>maven-assembly-plugin</artifactId>
          <version>3.7.1</version>
          <configuration>
            <descriptors>
              <descriptor>${project.basedir}/../plugin-zip.xml</descriptor>
            </descriptors>
            <appendAssemblyId>false</appendAssemblyId>
            <recompressZippedFiles>false</recompressZippedFiles>
            <attach>false</attach>
            <outputDirectory>${project.basedir}/../../dist</outputDirectory>
          </configuration>
          <executions>
            <execution>
              <phase>package</phase>
              <goals>
                <goal>single</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.8.1</version>
        </plugin>
        <plugin>
          <artifactId>maven-checkstyle-plugin</artifactId>
          <version>3.6.0</version>
          <configuration>
            <configLocation>google_checks.xml</configLocation>
            <violationSeverity>warning</violationSeverity>
            <sourceDirectories>src</sourceDirectories>
            <includeResources>false</includeResources>
          </configuration>
          <dependencies>
            <dependency>
              <groupId>com.puppycrawl.tools</groupId>
              <artifactId>checkstyle</artifactId>
              <version>12.3.1</version>
            </dependency>
          </dependencies>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
