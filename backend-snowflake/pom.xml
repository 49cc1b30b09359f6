<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.hubline</groupId>
    <artifactId>hubline-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>hubline-backend-snowflake</artifactId>
  <description>Snowflake, with native streams and clones.</description>

  <properties>
    <module.name>io.hubline.snowflake</module.name>
    <footprint.skip>false</footprint.skip>
    <footprint.engine>net.snowflake</footprint.engine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.hubline</groupId>
      <artifactId>hubline-api</artifactId>
    </dependency>
    <dependency>
      <groupId>net.snowflake</groupId>
      <artifactId>snowflake-jdbc</artifactId>
      <version>4.4.1</version>
    </dependency>
    <dependency>
      <groupId>io.hubline</groupId>
      <artifactId>hubline-backend-support</artifactId>
    </dependency>
    <dependency>
      <groupId>io.hubline</groupId>
      <artifactId>hubline-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The driver must load no native code, and keep its caches out of the real home. -->
          <argLine>-Duser.home="${project.build.directory}/home" -XX:TieredStopAtLevel=1</argLine>
          <systemPropertyVariables>
            <net.snowflake.jdbc.loggerImpl>net.snowflake.client.log.SLF4JLogger</net.snowflake.jdbc.loggerImpl>
          </systemPropertyVariables>
          <environmentVariables>
            <SNOWFLAKE_DISABLE_MINICORE>true</SNOWFLAKE_DISABLE_MINICORE>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
