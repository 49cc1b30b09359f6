package io.hubline.internal.input.text;

import io.hubline.internal.input.column.BadInput;
import io.hubline.internal.input.column.Headers;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the header again among the rows, as in files that were joined end to end. */
final class RepeatedHeaders {
  private final List<String> names;
  private final Set<String> known;

  /** The positions that must match: those of the source's columns, or all if it has only one. */
  private final List<Integer> compared;

  RepeatedHeaders(Headers headers) {
    this.names = headers.all().stream().map(RepeatedHeaders::bare).toList();
    this.known = Set.copyOf(names);
    List<Integer> used = headers.used();
    this.compared = used.size() > 1 ? used : IntStream.range(0, names.size()).boxed().toList();
  }

  /** Returns whether a row is the header, in any case and spacing. Refuses a doubtful one. */
  boolean isHeader(List<@Nullable String> fields, long line) {
    int first = compared.get(0);
    if (fields.size() <= first || !known.contains(bare(fields.get(first)))) {
      return false;
    }
    List<String> row = fields.stream().map(RepeatedHeaders::bare).toList();
    if (!compared.stream().map(names::get).allMatch(row::contains)) {
      return false;
    } else if (!compared.stream()
        .allMatch(i -> i < row.size() && row.get(i).equals(names.get(i)))) {
      throw new BadInput(
          "line "
              + line
              + ": the header is repeated in another order; load what follows it as a file of its own");
    } else if (names.size() == 1) {
      throw new BadInput(
          "line "
              + line
              + ": this could be a value or the header again; remove the line if it is the header,"
              + " and otherwise remove the first header and declare file.header: false");
    }
    return true;
  }

  /** Returns the letters and digits in lower case, or the whole of a field that has none. */
  private static String bare(@Nullable String field) {
    if (field == null) {
      return "";
    }
    StringBuilder bare = new StringBuilder(field.length());
    for (int i = 0; i < field.length(); i++) {
      char c = field.charAt(i);
      if (Character.isLetterOrDigit(c) || Character.isSurrogate(c)) {
        bare.append(Character.toLowerCase(Character.toUpperCase(c)));
      }
    }
    return bare.isEmpty() ? field.replace("\ufeff", "").strip() : bare.toString();
  }
}
