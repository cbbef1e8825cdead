<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugin</id>
  <formats>
    <format>zip</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>src/plugin</directory>
      <outputDirectory/>
      <filtered>true</filtered>
    </fileSet>
    <fileSet>
      <directory>src/permissions/${server.guard}</directory>
      <outputDirectory/>
    </fileSet>
  </fileSets>
  <files>
    <file><source>${project.basedir}/../../LICENSE</source></file>
    <file><source>${project.basedir}/../../NOTICE</source></file>
    <file><source>${project.basedir}/../../THIRD-PARTY-NOTICES</source></file>
  </files>
  <dependencySets>
    <dependencySet/>
  </dependencySets>
</assembly>
