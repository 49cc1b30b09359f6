package io.hubline.internal.input.text;

import io.hubline.ColumnType;
import io.hubline.internal.input.column.BadInput;
import io.hubline.internal.input.column.Headers;
import io.hubline.internal.input.column.InputColumn;
import io.hubline.internal.input.spelling.Readings;
import java.util.List;

/** The lines above a header. They are skipped as titles, unless they look like data. */
final class TitleLines {
  private final CsvLayout header;
  private final List<CsvLayout> above;
  private final List<InputColumn> columns;

  /** Takes the first lines, each under every separator that can split it. */
  TitleLines(CsvLayout header, List<CsvLayout> lines, List<InputColumn> columns) {
    this.header = header;
    this.above =
        lines.stream().filter(line -> line.line() < header.line() && line.filled() > 0).toList();
    this.columns = columns;
  }

  void requireNoRows() {
    List<CsvLayout> alike = above.stream().filter(this::hasTheShapeOfARow).toList();
    for (CsvLayout line : above) {
      if (isOtherHeader(line) || (alike.contains(line) && isRow(line, alike))) {
        throw new BadInput(
            "line "
                + line.line()
                + ": data seems to start here, but the header that names the source's columns is on line "
                + header.line()
                + "; remove what stands above that header, or load it as a file of its own");
      }
    }
  }

  /** Finds a line that names half of the columns, and has a line of its own width below it. */
  private boolean isOtherHeader(CsvLayout line) {
    return line.filled() > 1
        && line.match(columns).found() * 2 >= columns.size()
        && above.stream().anyMatch(below -> below.line() > line.line() && sameShape(below, line));
  }

  private static boolean sameShape(CsvLayout left, CsvLayout right) {
    return left.separator() == right.separator() && left.headers().size() == right.headers().size();
  }

  /** A spreadsheet pads its titles with empty fields, and prose has a space after a comma. */
  private boolean hasTheShapeOfARow(CsvLayout line) {
    List<String> fields = line.headers();
    return sameShape(line, header)
        && line.padded() == header.padded()
        && (fields.size() == 1 ? !fields.get(0).strip().contains(" ") : line.filled() > 1)
        && !fields.get(0).strip().endsWith(":");
  }

  private boolean isRow(CsvLayout line, List<CsvLayout> alike) {
    Headers found = header.match(columns);
    int readable = 0;
    int unreadable = 0;
    for (int i = 0; i < columns.size(); i++) {
      InputColumn column = columns.get(i);
      for (Headers.Route route : found.routes(i)) {
        String text = Readings.trim(line.headers().get(route.position()));
        if (text.isEmpty()
            || column.type().equals(ColumnType.TEXT)
            || InputColumn.looksLikeNull(text)) {
          continue;
        }
        if (new SpellingChoice(column, false).canRead(text)) {
          readable++;
        } else {
          unreadable++;
        }
      }
    }
    if (readable + unreadable > 0) {
      return readable >= unreadable;
    }
    int width = line.headers().size();
    long fromHere = alike.stream().filter(other -> other.line() >= line.line()).count();
    boolean reachesHeader = fromHere == header.line() - line.line();
    // Text alone could be a title, so it takes more to be sure.
    return line.filled() * 2 > width && (reachesHeader || (width > 1 && alike.size() > 2));
  }
}
