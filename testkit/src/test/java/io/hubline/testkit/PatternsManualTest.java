package io.hubline.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.hubline.LoadOptions;
import io.hubline.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the tables of docs/reference/patterns.md as they stand, with the YAML and with the Java
 * model.
 */
class PatternsManualTest {
  private static final Path DOCS = Path.of("..", "docs");
  private static final Pattern CAPTIONED_TABLE = Pattern.compile("(?m)^(.+):\n\n((?:\\|.*\n)+)");
  private static final Pattern LOAD = Pattern.compile("[Ll]oad `(\\w+)`(?: as of ([-\\d]+))?");
  private static final Pattern DRAIN = Pattern.compile("[Dd]rain `(\\w+)`");
  private static final Pattern REFRESH = Pattern.compile("[Rr]efresh until ([-\\d]+)");
  private static final Pattern SHOWS = Pattern.compile("`((sat_|link_)?(\\w+?)(_history)?)` shows");

  static Stream<Arguments> sections() throws IOException {
    String page = Files.readString(DOCS.resolve("reference/patterns.md")).replace("\r\n", "\n");
    Model yaml = Model.load(DOCS.resolve("examples/patterns/hubline.yaml"));
    Model java = PatternsInJava.model();
    return Pattern.compile("(?m)^## ")
        .splitAsStream(page)
        .skip(1)
        .flatMap(
            section -> {
              String title = section.substring(0, section.indexOf('\n'));
              return Stream.of(
                  Arguments.argumentSet(title + " in YAML", yaml, section),
                  Arguments.argumentSet(title + " in Java", java, section));
            });
  }

  @ParameterizedTest
  @MethodSource("sections")
  void theTablesOfEachSectionAreWhatItsLoadsGive(Model model, String section) {
    assertThat(section).contains("```yaml", "```java").containsPattern(SHOWS);
    TestVault vault = TestVault.inMemory(model);
    try {
      CAPTIONED_TABLE
          .matcher(section)
          .results()
          .forEach(table -> follow(vault, table.group(1), table.group(2)));
    } finally {
      vault.finish();
    }
  }

  private static void follow(TestVault vault, String caption, String table) {
    Matcher load = LOAD.matcher(caption);
    if (load.find()) {
      LoadOptions options = LoadOptions.defaults();
      String asOf = load.group(2);
      vault.load(load.group(1), table, asOf == null ? options : options.appliedAt(startOf(asOf)));
      return;
    }
    DRAIN.matcher(caption).results().forEach(source -> vault.hubline().drain(source.group(1)));
    REFRESH
        .matcher(caption)
        .results()
        .forEach(day -> vault.hubline().refresh(startOf(day.group(1))));
    Matcher shows = SHOWS.matcher(caption);
    assertThat(shows.find()).as("'%s' says what its table is", caption).isTrue();
    switch (Objects.toString(shows.group(2), "")) {
      case "sat_" -> vault.assertHistory(shows.group(3), table);
      case "link_" -> vault.assertLink(shows.group(3), table);
      default -> vault.assertRows(shows.group(1), table);
    }
  }

  private static Instant startOf(String day) {
    return LocalDate.parse(day).atStartOfDay().toInstant(ZoneOffset.UTC);
  }
}
