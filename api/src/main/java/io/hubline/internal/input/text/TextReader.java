package io.hubline.internal.input.text;

import io.hubline.internal.input.column.BadInput;
import io.hubline.internal.input.column.BadValue;
import io.hubline.internal.input.column.BadValues;
import io.hubline.internal.input.column.InputColumn;
import io.hubline.internal.input.column.InputSchema;
import io.hubline.internal.input.column.ReadResult;
import io.hubline.spi.RowSource;
import io.hubline.spi.TextFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a CSV, TSV or JSON file into typed rows. One pass is enough for plain spelling and declared
 * formats. Any other file takes a pass that settles each column's spelling, and one that reads it.
 */
public record TextReader(String origin, InputSchema schema, TextSettings settings)
    implements TextFile.Reader {
  @Override
  public List<String> read(TextFile.Bytes bytes, RowSource.Sink sink) {
    ReadResult result = read(bytes, sink, new LayoutFinder(schema, settings), false);
    try {
      return result.judge(schema);
    } catch (BadInput bad) {
      throw bad.refusing(origin);
    }
  }

  /**
   * Reads one file of a batch.
   *
   * @param settleFirst whether to spend a pass so that the sink is never reset
   */
  ReadResult read(
      TextFile.Bytes bytes, RowSource.Sink sink, LayoutFinder layouts, boolean settleFirst) {
    Passes passes = new Passes(sink);
    try {
      return DecodedText.read(
          bytes, settings.encoding(), text -> passes.read(layouts.of(text, origin), settleFirst));
    } catch (BadInput bad) {
      throw bad.refusing(origin);
    } catch (IOException failure) {
      throw BadInput.unreadable(origin, failure);
    }
  }

  private final class Passes {
    private final List<InputColumn> columns = schema.columns();
    private final RowSource.Sink sink;
    private boolean sinkHasRows;

    Passes(RowSource.Sink sink) {
      this.sink = sink;
    }

    ReadResult read(Records.Opener file, boolean settleFirst) throws IOException {
      if (!settleFirst) {
        try {
          return deliver(file, Map.of(), false);
        } catch (BadValue perhapsAnotherSpelling) {
          // A fault that no spelling mends comes up again in the passes below.
        }
      }
      return deliver(file, settle(file), schema.flagsBadValues());
    }

    /**
     * Returns the spellings that were inferred or are contested, by the position of their columns.
     */
    private Map<Integer, SpellingChoice> settle(Records.Opener file) throws IOException {
      List<SpellingChoice> spellings =
          columns.stream()
              .map(column -> new SpellingChoice(column, schema.flagsBadValues()))
              .toList();
      try (Records row = file.open()) {
        while (row.next()) {
          for (int i = 0; i < columns.size(); i++) {
            observe(row, i, spellings.get(i));
          }
        }
        // A column that no JSON object has is missing, which says more than "empty on line 1".
        row.finish().requireRequired();
      }
      return IntStream.range(0, columns.size())
          .boxed()
          .filter(i -> spellings.get(i).isInferred() || spellings.get(i).isContested())
          .collect(Collectors.toMap(i -> i, spellings::get));
    }

    private void observe(Records row, int column, SpellingChoice spelling) throws IOException {
      try {
        String text = CellReader.spelled(row, column, columns.get(column).type());
        if (text != null) {
          spelling.observe(text, row.line());
        }
      } catch (BadValue bad) {
        if (!schema.flagsBadValues()) {
          throw row.withAdvice(bad, column);
        }
      }
    }

    private ReadResult deliver(
        Records.Opener file, Map<Integer, SpellingChoice> inferred, boolean flagging)
        throws IOException {
      CellReader[] cells = new CellReader[columns.size()];
      Arrays.setAll(cells, i -> new CellReader(columns.get(i), i, inferred.get(i)));
      if (sinkHasRows) {
        sink.reset();
        sinkHasRows = false;
      }
      @Nullable Object[] values = schema.newRow();
      try (Records row = file.open()) {
        while (row.next()) {
          if (flagging) {
            BadValues.fill(
                values,
                columns,
                i -> cells[i].read(row),
                origin,
                () -> row.original(plain(values, inferred.keySet())));
          } else {
            fill(values, cells, row);
          }
          sink.accept(values);
          sinkHasRows = true;
        }
        requireSettledPoints(cells, row);
        return row.finish()
            .and(
                ReadResult.NOTHING.withWarnings(
                    Stream.of(cells).flatMap(cell -> cell.warning().stream()).toList()));
      }
    }

    /** Where decimal commas are usual, a column must show that its point is the decimal mark. */
    private void requireSettledPoints(CellReader[] cells, Records file) {
      Optional<String> sign =
          file.suggestsDecimalComma()
              ? Optional.of("the file is separated by ;")
              : Stream.of(cells)
                  .filter(CellReader::hasDecimalComma)
                  .map(cell -> cell.column().label() + " has a decimal comma")
                  .findFirst();
      sign.ifPresent(reason -> Stream.of(cells).forEach(cell -> cell.requireSettledPoint(reason)));
    }

    private void fill(@Nullable Object[] values, CellReader[] cells, Records row)
        throws IOException {
      for (int i = 0; i < cells.length; i++) {
        try {
          values[i] = cells[i].read(row);
        } catch (BadValue bad) {
          throw row.withAdvice(bad, i);
        }
      }
    }

    /** A reject is loaded again without the rows that settled its spelling, so it must be plain. */
    private Map<Integer, Object> plain(@Nullable Object[] values, Set<Integer> inferred) {
      Map<Integer, Object> plain = new HashMap<>();
      inferred.forEach(i -> Optional.ofNullable(values[i]).ifPresent(value -> plain.put(i, value)));
      return plain;
    }
  }
}
