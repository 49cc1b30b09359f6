package io.hubline.testkit.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Holds SQL against a reviewed file. With {@code -Dgolden=write}, it writes the file first. */
public final class GoldenSql {
  private GoldenSql() {}

  /** Returns statements as a script, with fixed text for what differs from run to run. */
  public static String script(List<String> statements) {
    return statements.stream()
        .map(sql -> sql + ";\n")
        .collect(Collectors.joining())
        .replaceAll("(?i)(hubline_work_)\\p{XDigit}{8}_\\p{XDigit}+_", "$1")
        .replaceAll("'(file://)?/[^']*hubline-upload-\\d+", "'$1/upload")
        .replaceAll("process \\d+/", "process ")
        .replaceAll("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}(@\\d+)?(/\\d+)?", "<id>$2")
        .replaceAll("(\"stream\":\")\\d{4}-\\d\\d-\\d\\dT[\\d:.]+", "$1<created>")
        .replaceAll("'((Hubline reads \\S+ of )?)\\d{4}-\\d\\d-\\d\\dT[\\d:.]+'", "'$1<created>'");
  }

  public static void assertMatches(Path file, String sql) {
    if ("write".equals(System.getProperty("golden"))) {
      try {
        Files.createDirectories(file.toAbsolutePath().getParent());
        Files.writeString(file, sql);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    assertThat(file)
        .as("%s, which -Dgolden=write renews", file)
        .usingCharset(StandardCharsets.UTF_8)
        .hasContent(sql);
  }
}
