<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>hancut</groupId>
    <artifactId>hancut-parent</artifactId>
    <version>0.3.0</version>
  </parent>
  <artifactId>hancut-elasticsearch</artifactId>

  <dependencies>
    <dependency>
      <groupId>hancut</groupId>
      <artifactId>hancut-lucene</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.elasticsearch</groupId>
      <artifactId>elasticsearch</artifactId>
      <version>${elasticsearch.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>hancut-elasticsearch-${project.version}-for-${elasticsearch.version}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
