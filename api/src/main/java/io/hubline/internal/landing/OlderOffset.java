package io.hubline.internal.landing;

import io.hubline.ColumnType;
import io.hubline.internal.input.Intake;
import io.hubline.internal.landing.Comparison.Setting;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Source;
import io.hubline.internal.sql.Edits;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.hash.HashSql;
import io.hubline.internal.sql.hash.HashSql.Value;
import io.hubline.spi.Catalog;
import io.hubline.spi.ChangeStreams;
import io.hubline.spi.ColumnInfo;
import io.hubline.spi.Engine;
import io.hubline.spi.StreamName;
import io.hubline.spi.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Migrates a landing offset of stored format 1 or 2 at the source's first drain, by working out
 * which of the table's rows had been read.
 */
public final class OlderOffset {
  /** Format 2 kept here a digest of each row that a source with {@code applied_at} had read. */
  private static final String LANDED = "hubline_landed";

  private final Setting setting;
  private final Sql sql;
  private final ChangeStreams streams;
  private final Source source;
  private final StreamName stream;
  private final TableName landed;
  private final Map<String, Catalog.Kind> tables;

  public OlderOffset(Setting setting, Engine engine, Source source, StreamName stream) {
    this.setting = setting;
    this.sql = setting.vault().sql();
    this.streams = engine.streams();
    this.source = source;
    this.stream = stream;
    this.landed = setting.vault().schema().table(LANDED);
    this.tables = engine.catalog().list(setting.session(), setting.vault().schema());
  }

  /** Returns the rows of a table that had been read at an offset, or empty if nobody can tell. */
  public Optional<Table<?>> rowsRead(String offset, Table<?> table) {
    return streams
        .readByOlderOffset(setting.session(), stream, offset)
        .or(() -> hashedColumns().map(columns -> withKnownDigest(table, columns)));
  }

  /** Returns the header keys of the columns behind the source's latest digests. */
  private Optional<String> hashedColumns() {
    if (source.mapping().appliedAt() == null || !tables.containsKey(LANDED)) {
      return Optional.empty();
    }
    Select<?> latest =
        DSL.select(Sql.column("compared"))
            .from(Sql.table(landed))
            .where(ofSource())
            .orderBy(Sql.column(Metadata.LOAD_TS).desc())
            .limit(1);
    return setting.session().query(sql.render(latest)).values().stream()
        .findFirst()
        .map(row -> String.valueOf(row.get(0)));
  }

  private Table<?> withKnownDigest(Table<?> table, String compared) {
    Map<String, Field<?>> texts = new HashMap<>();
    for (ColumnInfo column : setting.columns()) {
      Field<?> value = Sql.column(column.name());
      ColumnType type = column.type();
      texts.put(
          Intake.headerKey(column.name()),
          type == null
              ? sql.cast(value, ColumnType.TEXT)
              : sql.functions().text(sql.functions().normalise(value, column), type));
    }
    List<Value> values =
        Stream.of(compared.substring(0, compared.indexOf(';')).split(",", -1))
            .map(key -> texts.getOrDefault(key, sql.literal(null, ColumnType.TEXT)))
            .map(text -> new Value(text, ColumnType.TEXT))
            .toList();
    HashSql hash = setting.vault().hash();
    // A hashdiff leaves out the separators of the NULLs at its end.
    Field<?> text = sql.functions().trimEnd(hash.joined(values), "|");
    Table<?> rows =
        DSL.select(setting.fields())
            .select(sql.functions().digest(setting.vault().algorithm(), text).as(HeldRows.DIGEST))
            .from(table.as("landed"))
            .asTable("r");
    Select<?> known =
        Sql.select(Sql.number(1))
            .from(Sql.table(landed).as("k"))
            .where(Sql.column("k", "source").eq(sql.literal(source.name())))
            .and(Sql.column("k", "compared").eq(sql.literal(compared)))
            .and(Sql.column("k", "row_hash").eq(Sql.column("r", HeldRows.DIGEST.getName())));
    return DSL.select(setting.fields()).from(rows).where(DSL.exists(known)).asTable("known");
  }

  /** Deletes the older digests. Call it once a bookmark has been recorded in the offset's place. */
  public void forget() {
    if (tables.containsKey(LANDED)) {
      setting.session().execute(new Edits(sql, landed).delete(ofSource()));
    }
    if (tables.containsKey(stream.name().name())) {
      setting.session().execute(sql.dialect().ddl().dropTable(stream.name()));
    }
  }

  private Condition ofSource() {
    return Sql.column("source").eq(sql.literal(source.name()));
  }
}
