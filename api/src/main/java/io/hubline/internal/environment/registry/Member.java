package io.hubline.internal.environment.registry;

import io.hubline.EnvironmentReport;
import io.hubline.internal.environment.catalog.CachedCatalog;
import io.hubline.internal.environment.catalog.RecordedColumn;
import io.hubline.internal.model.Task;
import io.hubline.spi.Catalog;
import io.hubline.spi.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An input, output or landing table of an environment.
 *
 * @param table its name outside any environment
 * @param ready false from when it is registered until it has been made whole
 * @param columns those of an input's source when the input was made
 * @param pin where a snapshot's rows are
 * @param seeded the rows that an output started with, if they were a part of the base's
 * @param match how an output is compared, if not exactly
 */
public record Member(
    TableName table,
    Use use,
    EnvironmentReport.Form form,
    boolean ready,
    List<RecordedColumn> columns,
    @Nullable Pin pin,
    @Nullable Seeded seeded,
    Task.@Nullable RowMatch match) {

  /** What the table is for. */
  public enum Use {
    INPUT,
    MATERIALIZED,
    OUTPUT,
    LANDING
  }

  /** A snapshot, and the table that holds its rows. */
  public record Pin(TableName source, String select, String point) {}

  /** The query of a seed's rows in the base, and which rows those are in words. */
  public record Seeded(String select, String words) {}

  /** Returns a table that has yet to be made. */
  public static Member pendingTable(TableName table, Use use, EnvironmentReport.Form form) {
    return pendingInput(table, use, form, List.of(), null);
  }

  /** Returns an input that has yet to be made. */
  public static Member pendingInput(
      TableName table,
      Use use,
      EnvironmentReport.Form form,
      List<RecordedColumn> columns,
      @Nullable Pin pin) {
    return new Member(table, use, form, false, columns, pin, null, null);
  }

  public Member finished() {
    return new Member(table, use, form, true, columns, isView() ? pin : null, seeded, match);
  }

  public Member usedAs(Use newUse, Task.@Nullable RowMatch newMatch) {
    return new Member(table, newUse, form, ready, columns, pin, seeded, newMatch);
  }

  public Member seededWith(@Nullable Seeded rows) {
    return new Member(table, use, form, ready, columns, pin, rows, match);
  }

  public boolean isView() {
    return form == EnvironmentReport.Form.VIEW || form == EnvironmentReport.Form.SNAPSHOT;
  }

  /**
   * Returns whether Hubline made what now has this member's name. A table in place of a view is
   * someone else's, and holds rows that may exist nowhere else.
   */
  public boolean accountsFor(Catalog.Kind kind) {
    return !ready || !isView() || kind == Catalog.Kind.VIEW;
  }

  /** Returns why its snapshot no longer gives its rows, or empty if it does or there is none. */
  public Optional<String> brokenPin(CachedCatalog catalog) {
    return pin == null ? Optional.empty() : catalog.lostSnapshot(pin.source(), pin.point());
  }

  public String describe(TableName source) {
    return switch (use) {
      case INPUT ->
          switch (form) {
            case VIEW -> "input, a live view of " + source;
            default ->
                "input, pinned as a " + form.name().toLowerCase(Locale.ROOT) + " of " + source;
          };
      case MATERIALIZED -> "input, materialized from " + source;
      case OUTPUT -> "output";
      case LANDING -> "landing table";
    };
  }
}
