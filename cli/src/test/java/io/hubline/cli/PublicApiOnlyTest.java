package io.hubline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublicApiOnlyTest {
  @Test
  void theCommandLineNamesNoInternalClass() throws IOException {
    List<Path> sources;
    try (Stream<Path> files = Files.walk(Path.of("src", "main", "java"))) {
      sources = files.filter(Files::isRegularFile).toList();
    }

    assertThat(sources).isNotEmpty();
    for (Path source : sources) {
      assertThat(Files.readAllLines(source))
          .as("%s", source)
          .noneMatch(line -> line.matches(".*\\bio\\.hubline\\.(\\w+\\.)*internal\\..*"));
    }
  }
}
