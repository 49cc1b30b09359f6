package io.hubline.internal.adopt;

import io.hubline.ColumnType;
import io.hubline.internal.model.Column;
import io.hubline.internal.model.Hub;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Parent;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.Sequences;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.ColumnInfo;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.WindowSpecification;
import org.jooq.impl.DSL;

/**
 * Reads the peer's tables as feeds. Hash keys are followed back to business keys, and each row gets
 * a fate: it is a ghost, it is rejected for a reason, or it is fed to the loader.
 */
final class PeerRows {
  static final String OLD_KEY = "_peer_key";
  static final String LOAD_TIME = "_peer_load_ts";
  static final String SOURCE = "_peer_source";
  static final String APPLIED = "_peer_applied";
  static final String SEQUENCE = "_peer_sequence";

  /** NULL for a row that is fed, {@link #GHOST}, or else the reason to reject it. */
  static final Field<Object> FATE = Sql.column("_fate");

  static final String GHOST = "ghost";

  /** A time from here on stands for no end. */
  private static final LocalDateTime OPEN_END = LocalDateTime.of(2999, 1, 1, 0, 0);

  private final Vault vault;
  private final Sql sql;
  private final Map<Target, TableMatch> matches;

  PeerRows(Vault vault, Map<Target, TableMatch> matches) {
    this.vault = vault;
    this.sql = vault.sql();
    this.matches = matches;
  }

  /** Returns the name of the column that has one part of a role's business key. */
  static String part(String role, int index) {
    return "_peer_" + index + "_" + role;
  }

  /** Returns the roles whose business keys a table's rows have. A hub is its own role. */
  static List<Role> roles(Target target) {
    Target keyed = target instanceof Satellite satellite ? satellite.parent() : target;
    return keyed instanceof Link link
        ? link.roles()
        : keyed instanceof Hub hub ? List.of(new Role(hub.name(), hub)) : List.of();
  }

  private static List<String> keyColumns(Parent parent) {
    List<String> names = new ArrayList<>();
    for (Role role : roles(parent)) {
      IntStream.range(0, role.hub().key().size())
          .forEach(index -> names.add(part(role.name(), index)));
    }
    return Sql.all(names, parent instanceof Link link ? link.dependentKey() : List.of());
  }

  /** Returns each of the peer's rows once, with its {@link #FATE}. */
  Table<?> of(TableMatch match) {
    Map<String, Field<?>> values = new LinkedHashMap<>();
    Table<?> rows = Sql.table(match.table().name()).as("p");
    Field<Object> loadTime = time(match.loadTime());
    ColumnInfo key = match.key();
    Field<Object> oldKey = key == null ? sql.literal(null, ColumnType.TEXT) : hex(key);
    Map<String, Condition> fates = new LinkedHashMap<>();
    fates.put(GHOST, key == null ? isGhostTime(loadTime) : isGhost(oldKey));
    fates.put("missing load time", loadTime.isNull());
    List<Condition> orphan = new ArrayList<>();
    match.columns().forEach((name, column) -> values.put(name, value(column)));

    if (match.target() instanceof Hub hub) {
      for (int index = 0; index < hub.key().size(); index++) {
        values.put(
            part(hub.name(), index), Objects.requireNonNull(values.remove(hub.key().get(index))));
      }
    } else if (match.target() instanceof Link link) {
      for (Role role : link.roles()) {
        Field<Object> pointer = hex(Objects.requireNonNull(match.columns().get(role.hashKey())));
        String alias = "h_" + role.name();
        rows = rows.leftJoin(keys(role.hub()).as(alias)).on(Sql.column(alias, OLD_KEY).eq(pointer));
        for (int index = 0; index < role.hub().key().size(); index++) {
          values.put(part(role.name(), index), Sql.column(alias, part(role.hub().name(), index)));
        }
        values.put(role.hashKey(), pointer);
        orphan.add(Sql.column(alias, OLD_KEY).isNull().and(DSL.not(isGhost(pointer))));
      }
    } else if (match.target() instanceof Satellite satellite) {
      Parent parent = satellite.parent();
      if (parent != null) {
        rows = rows.leftJoin(keys(parent).as("k")).on(Sql.column("k", OLD_KEY).eq(oldKey));
        keyColumns(parent).forEach(name -> values.put(name, Sql.column("k", name)));
        orphan.add(Sql.column("k", OLD_KEY).isNull());
      }
      satellite
          .kind()
          .flag()
          .ifPresent(
              flag -> {
                Condition active =
                    isActive(Objects.requireNonNull(match.columns().get(flag.column())));
                values.put(flag.column(), sql.truth(flag.whenPresent() ? active : DSL.not(active)));
              });
      Field<?> applied = applied(match, oldKey, loadTime);
      values.put(APPLIED, applied);
      ColumnInfo sequence = match.sequence();
      if (sequence != null) {
        List<Field<?>> change = new ArrayList<>(List.of(applied, loadTime));
        if (parent != null) {
          change.add(oldKey);
        }
        satellite
            .dependentKey()
            .forEach(part -> change.add(Objects.requireNonNull(values.get(part.name()))));
        values.put(SEQUENCE, sequence(satellite, change, sequence));
      }
    }
    if (!orphan.isEmpty()) {
      fates.put("orphan", DSL.or(orphan));
    }
    values.put(OLD_KEY, oldKey);
    values.put(LOAD_TIME, loadTime);
    values.put(SOURCE, sql.cast(value(match.recordSource()), ColumnType.TEXT));
    Field<?> fate = sql.literal(null, ColumnType.TEXT);
    List<String> reasons = new ArrayList<>(fates.keySet());
    Collections.reverse(reasons);
    for (String reason : reasons) {
      fate = Sql.when(Objects.requireNonNull(fates.get(reason)), sql.literal(reason), fate);
    }
    List<Field<?>> fields = new ArrayList<>();
    values.forEach((name, value) -> fields.add(value.as(name)));
    Table<?> judged = DSL.select(fields).select(fate.as(FATE)).from(rows).asTable("r");
    return match.appliedAt() == null
        ? judged
        : withoutSuperseded(judged, values.keySet(), (Satellite) match.target());
  }

  /** Of two loads with one effective time, the later one says what held then. */
  private Table<?> withoutSuperseded(Table<?> rows, Set<String> columns, Satellite satellite) {
    List<String> point =
        Sql.all(
            List.of(OLD_KEY, APPLIED),
            satellite.dependentKey().stream().map(Column::name).toList());
    Field<Object> loadTime = Sql.column(LOAD_TIME);
    Condition superseded = loadTime.lt(DSL.max(loadTime).over(DSL.partitionBy(Sql.columns(point))));
    return DSL.select(Sql.columns(columns))
        .select(Sql.coalesce(FATE, Sql.when(superseded, sql.literal("superseded"))).as(FATE))
        .from(rows)
        .asTable("r");
  }

  /** Returns the business keys of each of a hub's or link's old keys, from its earliest row. */
  private Table<?> keys(Parent parent) {
    List<Field<?>> columns = Sql.columns(Sql.all(List.of(OLD_KEY), keyColumns(parent)));
    Field<?> place =
        DSL.rowNumber().over(DSL.partitionBy(Sql.column(OLD_KEY)).orderBy(Sql.column(LOAD_TIME)));
    Table<?> ranked =
        DSL.select(columns)
            .select(place.as("_place"))
            .from(of(Objects.requireNonNull(matches.get(parent))))
            .where(FATE.isNull())
            .asTable("n");
    return DSL.select(columns).from(ranked).where(Sql.isSet(Sql.column("_place"))).asTable("k");
  }

  /** A multi-active set is the rows of one key and load time, and has one position. */
  private Field<?> applied(TableMatch match, Field<Object> oldKey, Field<Object> loadTime) {
    ColumnInfo column = match.appliedAt();
    if (column == null) {
      return loadTime;
    }
    Field<Object> time = Sql.coalesce(time(column), loadTime);
    return ((Satellite) match.target()).kind().holdsSets()
        ? DSL.max(time).over(DSL.partitionBy(oldKey, loadTime))
        : time;
  }

  /** Numbers a key's changes of one load from 0, in the type of the satellite's sequence. */
  private Field<?> sequence(Satellite satellite, List<Field<?>> change, ColumnInfo order) {
    WindowSpecification inOrder =
        DSL.partitionBy(change).orderBy(Sql.flag(value(order).isNotNull()), value(order));
    Field<Object> place =
        sql.cast(DSL.denseRank().over(inOrder).minus(DSL.inline(1)), ColumnType.BIGINT);
    TableShape table = vault.shape(satellite.table());
    if (Sequences.type(table).equals(ColumnType.BIGINT)) {
      return place;
    }
    Field<?> digits =
        DSL.field("lpad({0}, 20, '0')", sql.functions().text(place, ColumnType.BIGINT));
    return Sql.when(
        place.eq(Sql.number(0)),
        Sequences.none(vault, table),
        sql.functions().tryParse(digits, ColumnType.BINARY));
  }

  private Condition isActive(ColumnInfo flag) {
    ColumnType type = flag.type();
    if (ColumnType.TIMESTAMP.equals(type) || ColumnType.DATE.equals(type)) {
      return time(flag).isNull().or(time(flag).ge(sql.literal(OPEN_END)));
    }
    return sql.cast(value(flag), ColumnType.BOOLEAN).eq(sql.literal(true));
  }

  private static Field<Object> value(ColumnInfo column) {
    return Sql.column("p", column.name());
  }

  private Field<Object> time(ColumnInfo column) {
    return sql.cast(sql.functions().normalise(value(column), column), ColumnType.TIMESTAMP);
  }

  private Field<Object> hex(ColumnInfo key) {
    ColumnType type = Objects.requireNonNullElse(key.type(), ColumnType.TEXT);
    return DSL.field(
        "lower({0})", sql.functions().text(sql.functions().normalise(value(key), key), type));
  }

  /**
   * Ghost keys are all 0 or all f. On some engines AutomateDV's is the character 0, which is 30.
   */
  private Condition isGhost(Field<Object> hex) {
    return hex.isNull()
        .or(
            DSL.or(
                Stream.of("0", "f", "30")
                    .map(
                        digits ->
                            DSL.condition(
                                "replace({0}, {1}, {2}) = {2}",
                                hex, sql.literal(digits), sql.literal("")))
                    .toList()));
  }

  private Condition isGhostTime(Field<Object> loadTime) {
    return loadTime.le(sql.literal(Metadata.GHOST_TIME)).or(loadTime.ge(sql.literal(OPEN_END)));
  }
}
