package io.hubline.internal.environment.diff;

import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Masking;
import io.hubline.spi.JavaValues;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** A number of rows, and the first few of them as text. */
record RowSample(long count, List<List<@Nullable String>> rows) {
  static final RowSample NONE = new RowSample(0, List.of());
  private static final int SIZE = 5;

  /** Fetches the first rows of a query, in the order of their values. */
  static RowSample of(
      CachedCatalog catalog, long count, List<Field<?>> values, Table<?> from, Condition which) {
    if (count == 0 || values.isEmpty()) {
      return new RowSample(count, List.of());
    }
    List<Field<?>> named = Sql.numbered(values);
    String select =
        catalog.sql().render(DSL.select(named).from(from).where(which).orderBy(named))
            + " limit "
            + SIZE;
    List<List<@Nullable String>> rows = new ArrayList<>();
    for (List<@Nullable Object> row : catalog.call(session -> session.query(select)).values()) {
      List<@Nullable String> texts = new ArrayList<>();
      row.forEach(value -> texts.add(value == null ? null : text(value)));
      rows.add(Collections.unmodifiableList(texts));
    }
    return new RowSample(count, List.copyOf(rows));
  }

  /** Takes whether each column is masked. A row may have the columns twice, new and old. */
  RowSample masking(List<Boolean> masked) {
    if (!masked.contains(false)) {
      return new RowSample(count, List.of());
    }
    List<List<@Nullable String>> shown = new ArrayList<>();
    for (List<@Nullable String> row : rows) {
      List<@Nullable String> cells = new ArrayList<>();
      for (String value : row) {
        cells.add(masked.get(cells.size() % masked.size()) ? Masking.MASK : value);
      }
      shown.add(Collections.unmodifiableList(cells));
    }
    return new RowSample(count, List.copyOf(shown));
  }

  private static String text(Object value) {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (value instanceof LocalDateTime time) {
      return JavaValues.timestampText(time).replaceFirst("\\.0+$", "");
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }
}
