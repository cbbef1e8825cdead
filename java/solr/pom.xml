<?xml version="1.0" encoding="UTF-8"?>
<!-- Only a test, of the manual's schema in Solr. Run by scripts/servers.py. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>hancut</groupId>
    <artifactId>hancut-parent</artifactId>
    <version>0.3.0</version>
  </parent>
  <artifactId>hancut-solr</artifactId>

  <dependencies>
    <dependency>
      <groupId>hancut</groupId>
      <artifactId>hancut-lucene</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.solr</groupId>
      <artifactId>solr-core</artifactId>
      <version>9.10.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1 -Xmx256m</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
