package io.hubline.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.hubline.RefusedException;
import io.hubline.internal.input.column.InputColumn;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded: a failure names its seed. */
class FileFuzzTest {
  private static final List<InputColumn> COLUMNS =
      Reads.columns("id bigint", "note text", "day date", "amount decimal(12,2)", "at timestamp");
  private static final String[] PIECES = {
    "a", "Z", "0", " ", ",", ";", "\t", "|", "\"", "'", "\n", "\r\n", "\r", "é", "Ü", "\\", "{", "["
  };
  private static final Locale[] LOCALES = {Locale.US, Locale.GERMANY, Locale.FRANCE};
  private static final String[] DAYS = {
    "yyyy-MM-dd", "dd.MM.yyyy", "M/d/yyyy", "d/M/yyyy", "yyyy/MM/dd", "d MMM yyyy"
  };

  /** A file in a random dialect, and the rows that it was written from. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Written(byte[] bytes, List<String> rows) {}

  @Test
  void aFileInAnyDialectGivesItsRowsOrAsksForAFormat() throws IOException {
    int read = 0;
    for (int seed = 0; seed < 500; seed++) {
      Written file = write(new Random(seed));
      try {
        assertThat(Reads.of("in", file.bytes(), COLUMNS).rows)
            .as("seed " + seed)
            .isEqualTo(file.rows());
        read++;
      } catch (RefusedException refusal) {
        assertThat(refusal).as("seed " + seed).hasMessageContaining("can be read in two ways");
      }
    }
    assertThat(read).isGreaterThan(450);
  }

  @Test
  void aDamagedFileIsReadOrRefusedButNeverCrashes() throws IOException {
    int refused = 0;
    for (int seed = 0; seed < 2_000; seed++) {
      Random random = new Random(seed);
      byte[] bytes = damage(write(random).bytes(), random);
      Throwable thrown = catchThrowable(() -> Reads.of("in", bytes, COLUMNS));
      if (thrown != null) {
        refused++;
        assertThat(thrown).as("seed " + seed).isInstanceOf(RefusedException.class);
        assertThat(thrown.getMessage())
            .as("seed " + seed)
            .startsWith("Cannot load in: ")
            .doesNotContain("Exception", "\n", "reading failed");
      }
    }
    assertThat(refused).isGreaterThan(1_000);
  }

  private static byte[] damage(byte[] bytes, Random random) {
    byte[] damaged =
        Arrays.copyOf(
            bytes, random.nextInt(4) == 0 ? 1 + random.nextInt(bytes.length) : bytes.length);
    for (int i = random.nextInt(4); i >= 0; i--) {
      damaged[random.nextInt(damaged.length)] =
          random.nextBoolean()
              ? (byte) random.nextInt(256)
              : pick(random, PIECES).getBytes(UTF_8)[0];
    }
    return damaged;
  }

  private static Written write(Random random) throws IOException {
    Locale locale = pick(random, LOCALES);
    String number = random.nextBoolean() ? "%,.2f" : "%.2f";
    String day = pick(random, DAYS);
    DateTimeFormatter days = DateTimeFormatter.ofPattern(day, Locale.ENGLISH);
    DateTimeFormatter times =
        DateTimeFormatter.ofPattern(day + pick(random, " HH:mm:ss", " h:mm:ss a"), Locale.ENGLISH);
    List<List<String>> cells = new ArrayList<>();
    List<String> rows = new ArrayList<>();
    for (int i = random.nextInt(12); i >= 0; i--) {
      long id = random.nextLong();
      String note =
          random.nextInt(5) == 0
              ? null
              : Stream.generate(() -> pick(random, PIECES))
                  .limit(random.nextInt(6))
                  .collect(Collectors.joining());
      LocalDate date = LocalDate.ofEpochDay(random.nextInt(40_000));
      BigDecimal amount = BigDecimal.valueOf(random.nextInt() >> random.nextInt(30), 2);
      LocalDateTime time = date.atStartOfDay().plusSeconds(random.nextInt(86_400));
      rows.add(id + "/" + note + "/" + date + "/" + amount + "/" + time);
      cells.add(
          Arrays.asList(
              "" + id,
              note,
              days.format(date),
              String.format(locale, number, amount),
              times.format(time)));
    }
    String text = random.nextInt(4) == 0 ? json(cells, random) : csv(cells, random);
    Charset charset = Charset.forName(pick(random, "UTF-8", "UTF-16", "x-UTF-16LE-BOM"));
    byte[] bytes = text.getBytes(charset);
    return new Written(random.nextInt(8) == 0 ? Reads.gzip(bytes) : bytes, rows);
  }

  private static String csv(List<List<String>> cells, Random random) {
    String separator = pick(random, ",", ";", "\t", "|");
    String end = pick(random, "\n", "\r\n", "\r");
    boolean quoteAll = random.nextBoolean();
    StringJoiner text =
        new StringJoiner(end, pick(random, "", "Export, \"draft" + end), pick(random, "", end));
    text.add(String.join(separator, "ID", "Note", "day", "amount", "at"));
    for (List<String> row : cells) {
      StringJoiner line = new StringJoiner(separator);
      for (String cell : row) {
        boolean quote =
            cell != null && (quoteAll || cell.matches("(?s)|.*[\"\r\n" + separator + "].*"));
        line.add(quote ? '"' + cell.replace("\"", "\"\"") + '"' : Objects.toString(cell, ""));
      }
      text.add(line + (random.nextInt(9) == 0 ? end : ""));
    }
    return text.toString();
  }

  private static String json(List<List<String>> cells, Random random) {
    StringJoiner text =
        random.nextBoolean() ? new StringJoiner("\n") : new StringJoiner(",", "[", "]");
    for (List<String> row : cells) {
      List<String> members = new ArrayList<>();
      for (int i = 0; i < row.size(); i++) {
        String cell = row.get(i);
        String value =
            cell == null
                ? "null"
                : '"'
                    + cell.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\t", "\\t")
                    + '"';
        members.add('"' + COLUMNS.get(i).name() + "\":" + value);
      }
      Collections.shuffle(members, random);
      text.add("{" + String.join(",", members) + "}");
    }
    return text.toString();
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
