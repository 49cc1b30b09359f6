<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hubline</groupId>
    <artifactId>hubline-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>hubline-backend-support</artifactId>
  <description>What backends share: a JDBC base, leases, uploads and rendering. Knows no engine.</description>

  <properties>
    <module.name>io.hubline.support</module.name>
    <footprint.skip>false</footprint.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hubline</groupId>
      <artifactId>hubline-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.failsafe</groupId>
      <artifactId>failsafe</artifactId>
      <version>3.3.2</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
