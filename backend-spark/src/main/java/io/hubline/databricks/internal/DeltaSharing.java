package io.hubline.databricks.internal;

import io.hubline.EngineException;
import io.hubline.RefusedException;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.Sharing;
import io.hubline.spi.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shares tables by shallow clones, and by time travel where Unity Catalog allows no clone. */
record DeltaSharing(DeltaLog log, DeltaDdl ddl) implements Sharing {
  /** Marks a clone for longer than its history does. */
  private static final String CLONE_MARK = "hubline.shallowClone";

  private static final Pattern ACCESS_RULE = Pattern.compile("(?i)(# )?(row filter|column masks)");
  private static final Pattern NOT_EMPTY = Pattern.compile("(?i)not[ _]empty");

  @Override
  public List<String> cloneTable(Session session, TableName source, TableName target) {
    List<List<@Nullable Object>> facts = facts(session, source);
    if (facts.stream().anyMatch(row -> ACCESS_RULE.matcher(String.valueOf(row.get(0))).matches())) {
      throw masked(source);
    }
    boolean possible;
    try {
      // The history is asked first, as it also shows a policy that the table inherits.
      possible =
          log.detail(session, source)
                  .filter(
                      detail -> !log.wasCloned(session, source) && !detail.isEnabled(CLONE_MARK))
                  .isPresent()
              && isManaged(facts);
    } catch (EngineException e) {
      throw DatabricksErrors.isHiddenByPolicy(e) ? masked(source) : e;
    }
    if (!possible) {
      return List.of();
    }
    return List.of(
        "create table %s shallow clone %s %s"
            .formatted(name(target), name(source), ddl.properties(Map.of(CLONE_MARK, "true"))));
  }

  private List<List<@Nullable Object>> facts(Session session, TableName table) {
    return session.query("describe table extended " + name(table)).values().stream()
        .dropWhile(row -> row.get(1) instanceof String type && !type.isEmpty())
        .toList();
  }

  /** A clone of an external table needs a location. */
  private static boolean isManaged(List<List<@Nullable Object>> facts) {
    return facts.stream()
        .anyMatch(row -> "Type".equals(row.get(0)) && "MANAGED".equals(row.get(1)));
  }

  private static RefusedException masked(TableName table) {
    return new RefusedException(
        "Cannot give an environment the rows of "
            + table
            + ": a table with a column mask or a row filter has no clones or versions, and a copy"
            + " would lack that protection. Base the environment on one without such tables");
  }

  @Override
  public Optional<Snapshot> pin(Session session, TableName table, List<String> columns) {
    String list = columns.stream().map(ddl.syntax()::quote).collect(Collectors.joining(", "));
    return log.detail(session, table)
        .map(detail -> log.newest(session, table, detail.id()))
        .map(
            point ->
                new Snapshot(
                    "select " + list + " from " + log.asOf(table, point.version()),
                    point.toString()));
  }

  @Override
  public Optional<String> verify(Session session, TableName table, String point) {
    Optional<String> id = log.detail(session, table).map(DeltaLog.Detail::id);
    Optional<DeltaLog.Point> pinned =
        DeltaLog.Point.parse(point).filter(parsed -> id.equals(Optional.of(parsed.id())));
    if (pinned.isEmpty()) {
      return Optional.of("it was replaced");
    }
    try {
      // A plain count would be answered from the log, without noticing vacuumed files.
      String rows = log.asOf(table, pinned.get().version());
      session.query("select count(*) from " + rows + " where rand() < 0.5");
      return Optional.empty();
    } catch (EngineException e) {
      if (DatabricksErrors.isPastGone(e)) {
        return Optional.of("its version " + pinned.get().version() + " has expired");
      }
      throw e;
    }
  }

  @Override
  public List<String> createLike(Session session, TableName source, TableName target) {
    return List.of("create table " + name(target) + " like " + name(source) + " using delta");
  }

  @Override
  public void releaseVault(Session session, SchemaName schema) {
    dropVolume(session, schema);
  }

  @Override
  public boolean dropSchemaIfEmpty(Session session, SchemaName schema) {
    dropVolume(session, schema);
    try {
      session.execute("drop schema if exists " + ddl.syntax().name(schema.parts()) + " restrict");
      return true;
    } catch (EngineException e) {
      if (DatabricksErrors.says(e, NOT_EMPTY)) {
        return false;
      }
      throw e;
    }
  }

  private void dropVolume(Session session, SchemaName schema) {
    session.execute("drop volume if exists " + name(schema.table(Volume.NAME)));
  }

  private String name(TableName table) {
    return ddl.syntax().name(table);
  }
}
