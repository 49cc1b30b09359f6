<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hubline</groupId>
    <artifactId>hubline-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>hubline-backend-duckdb</artifactId>
  <description>Embedded DuckDB, for local work and unit tests.</description>

  <properties>
    <module.name>io.hubline.duckdb</module.name>
    <footprint.skip>false</footprint.skip>
    <footprint.engine>org.duckdb</footprint.engine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hubline</groupId>
      <artifactId>hubline-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hubline</groupId>
      <artifactId>hubline-backend-support</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>${duckdb.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
