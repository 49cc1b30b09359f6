package io.hubline.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hubline.CancelledException;
import io.hubline.RefusedException;
import io.hubline.internal.input.column.InputColumn;
import io.hubline.internal.input.column.InputSchema;
import io.hubline.internal.input.text.TextLimits;
import io.hubline.internal.input.text.TextReader;
import io.hubline.internal.input.text.TextSettings;
import io.hubline.spi.TextFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that could lose or change a row with no word. */
class SilentFaultsTest {
  private static final List<InputColumn> AMOUNTS = Reads.columns("k text", "amount decimal(12,3)");
  private static final List<InputColumn> PAIR = Reads.columns("k text", "v text");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k,amt\nP,1\nQ,2\nk,amount\nR,3\n",
        "P,1\n\nk,amount\nR,3\n",
        "P,N/A\nk,amount\nR,3\n",
        "k;amt;x\nP;1;y\nk,amount\nR,3\n"
      })
  void dataAboveAHeaderIsNotSkippedAsTitles(String text) {
    assertThatThrownBy(() -> Reads.of(text, AMOUNTS))
        .hasMessageContaining("line 1: data seems to start here");
  }

  @Test
  void rowsOfTextAboveAHeaderAreNotSkippedEither() {
    assertThatThrownBy(() -> Reads.of("A,x\nk,v\nB,y\n", PAIR))
        .hasMessageContaining("line 1: data");
    assertThatThrownBy(() -> Reads.of("A\nk\nC\n", Reads.columns("k text")))
        .hasMessageContaining("line 1: data");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Accounts, January\n",
        "Report,\n,\n",
        "Run:,2024-01-31\n",
        "Period,January\n\n",
        "Sales\nby region\n"
      })
  void titlesAreStillSkipped(String title) {
    assertThat(Reads.of(title + "k,v\nA,x\n", PAIR).rows).containsExactly("A/x");
  }

  @Test
  void aHeaderInAnotherOrderIsRefused() {
    assertThatThrownBy(() -> Reads.of("k,v\nA,x\nV,K\ny,B\n", PAIR))
        .hasMessageContaining("line 3: the header is repeated in another order");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ID,FULL_NAME,NOTE", " id , Full Name ,note", "Id,FullName,remark"})
  void aRepeatedHeaderIsNoRowInAnyCaseOrSpacing(String header) {
    Reads reads =
        Reads.of(
            "id,full_name,note\nID,x,\n" + header + "\nB,y,\n",
            Reads.columns("id text", "full_name text"));

    assertThat(reads.rows).containsExactly("ID/x", "B/y");
    assertThat(reads.warnings).anyMatch(warning -> warning.contains("header, first on line 3"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"k", "K", " k "})
  void aValueLikeTheHeaderOfOneColumnIsRefused(String value) {
    assertThatThrownBy(() -> Reads.of("k\nA\n" + value + "\nB\n", Reads.columns("k text")))
        .hasMessageContaining("line 3: this could be a value or the header");
  }

  @Test
  void aTotalBelowTheRowsIsNoKey() {
    assertThatThrownBy(() -> Reads.of("k,amount\nA,1\nB,2\nTotal,3\n\n", AMOUNTS))
        .hasMessageContainingAll("line 4: the last row looks like a total", "file.skip_last");
    assertThat(Reads.of("k,amount\nA,1\nTotal,3\nB,2\n", AMOUNTS).rows).hasSize(3);
    assertThat(Reads.of("k,v\nShell,London\nTotal,Paris\n", PAIR).rows).hasSize(2);
  }

  @Test
  void theTitleOfARepeatedHeaderIsNoKey() {
    assertThatThrownBy(() -> Reads.of("Page 1,\nk,v\nA,x\nPage 2,\nk,v\nB,y\n", PAIR))
        .hasMessageContaining("line 4: this could be a row or the title");
  }

  @Test
  void aRowThatStartsWithAByteOrderMarkIsNoHeaderUnlessItNamesTheColumn() {
    assertThat(Reads.of("k,v\n\ufeffA,v\n\ufeff\"k\",v\n", PAIR).rows).containsExactly("\ufeffA/v");
  }

  @Test
  void aGzipFileIsRefusedWhereverItsSecondMemberIsCut() throws IOException {
    Random random = new Random(1);
    // The first member ends at many places of the reader's buffer.
    for (int rows = 1_520; rows < 1_720; rows++) {
      String text =
          random
              .ints(rows, 0, Integer.MAX_VALUE)
              .mapToObj(n -> n + ",x\n")
              .collect(Collectors.joining("", "k,v\n", ""));
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      joined.write(Reads.gzip(text.getBytes(UTF_8)));
      int first = joined.size();
      joined.write(Reads.gzip("B,y\n".getBytes(UTF_8)));
      byte[] cut =
          Arrays.copyOf(joined.toByteArray(), first + 1 + rows % (joined.size() - first - 1));

      assertThatThrownBy(() -> Reads.of("in", cut, PAIR)).hasMessageContaining("cut short");
      assertThat(Reads.of("in", joined.toByteArray(), PAIR).rows).hasSize(rows + 1);
    }
  }

  @Test
  void aDamagedByteOfAGzipFileNeverChangesItsRows() throws IOException {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.write(Reads.gzip("k,v\nA,x\n".getBytes(UTF_8)));
    joined.write(Reads.gzip("B,y\n".getBytes(UTF_8)));

    for (int at = 0; at < joined.size(); at++) {
      byte[] damaged = joined.toByteArray();
      damaged[at] ^= 0x55;
      try {
        // Only the time and the system in a member's header may change unnoticed.
        assertThat(Reads.of("in", damaged, PAIR).rows).containsExactly("A/x", "B/y");
      } catch (RefusedException refusal) {
        assertThat(refusal).hasMessageStartingWith("Cannot load in");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"k,v|5,000,000 blank lines", "{\"k\":1,\"v\":2}|100,000,000 characters"})
  void endlessBlankLinesMeetALimit(String start, String limit) {
    assertThatThrownBy(() -> readEndless(start, () -> {}))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("limit of " + limit);
  }

  @Test
  void anInterruptStopsEndlessBlankLines() {
    try {
      assertThatThrownBy(() -> readEndless("k,v", Thread.currentThread()::interrupt))
          .isInstanceOf(CancelledException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private static void readEndless(String start, Runnable afterTheHeaderSearch) {
    TextFile.Bytes bytes =
        () ->
            new SequenceInputStream(
                new ByteArrayInputStream(start.getBytes(UTF_8)),
                new InputStream() {
                  private long given;

                  @Override
                  public int read() {
                    return '\n';
                  }

                  @Override
                  public int read(byte[] into, int offset, int length) {
                    Arrays.fill(into, offset, offset + length, (byte) '\n');
                    given += length;
                    if (given > 2L * TextLimits.HEADER_CHARS) {
                      afterTheHeaderSearch.run();
                    }
                    return length;
                  }
                });
    new TextReader("in", new InputSchema(PAIR), TextSettings.NONE).read(bytes, new Reads());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      decimal(9,3) | 1.230 ~ 2,5                | the format '1.234,5'
      integer      | 1,234                      | the format '1,234.5'
      date         | 03/04/2024 ~ 4/13/2024     | the format 'MM/dd/yyyy'
      timestamp    | 31.01.2024 08:00           | the format 'dd.MM.yyyy HH:mm'
      date         | 31 Jan 2024                | the format 'd MMM yyyy'
      date d/M/y   | 2024-01-31                 | read in plain notation
      """)
  void anInferredSpellingIsWarnedOfWithItsFormat(String type, String texts, String warning) {
    assertThat(semicolons(type, texts).warnings)
        .singleElement()
        .asString()
        .contains("column v", warning);
  }

  @Test
  void aSpellingThatLeavesNoDoubtIsNotWarnedOf() {
    assertThat(semicolons("decimal(9,3)", "1.230 ~ 2.5").warnings).isEmpty();
    assertThat(semicolons("decimal(9,3) 1.234,5", "1.230").warnings).isEmpty();
    assertThat(Reads.of("k,amount\nA,1.230\n", AMOUNTS).warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"decimal(9,3)", "decimal(9,2)", "double", "integer"})
  void aPointThatNothingSettlesIsRefusedAmongSemicolons(String type) {
    assertThatThrownBy(() -> semicolons(type, "1.230 ~ 7"))
        .hasMessageContainingAll("line 2, column v: '1.230'", "format");
  }

  @Test
  void aPointThatNothingSettlesIsRefusedBesideADecimalComma() {
    List<InputColumn> columns = Reads.columns("a decimal(9,3)", "b decimal(9,3)");

    assertThatThrownBy(() -> Reads.of("a\tb\n1.230\t2,5\n", columns))
        .hasMessageContainingAll("column a: '1.230'", "format", "column b has a decimal comma");
  }

  @Test
  void aValueThatFitsItsFormatGetsNoOtherMeaning() {
    assertThatThrownBy(() -> semicolons("decimal(9,3) 1.234,5", "1.230 ~ 2.5"))
        .hasMessageContaining("line 3, column v: '2.5' is not");
  }

  @Test
  void aMajorityDoesNotSettleAValueWhereBadValuesAreRejected() {
    Intake.Shape shape = Reads.source("k: text, v: date", "on_bad_value: reject");

    Reads reads = Reads.of("k,v\nA,13/04/2024\nB,14/04/2024\nC,04/15/2024\nD,03/04/2024\n", shape);

    assertThat(reads.rows)
        .extracting(row -> row.split("/", -1)[1])
        .containsExactly("2024-04-13", "2024-04-14", "null", "null");
  }

  @Test
  void aLineThatMayHaveAnotherSeparatorIsNoShortRow() {
    Intake.Shape shape =
        Reads.source("k: text, v: text", "file: {header: false, short_rows: true}");

    assertThatThrownBy(() -> Reads.of("A;x\n", shape)).hasMessageContaining("file.separator");
  }

  private static Reads semicolons(String type, String texts) {
    return Reads.of("k;v\nA;" + texts.replace(" ~ ", "\nA;"), Reads.columns("k text", "v " + type));
  }
}
