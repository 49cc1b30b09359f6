package io.hubline.internal.vault.refresh;

import io.hubline.internal.model.Bridge;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Parent;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.BridgeColumns;
import io.hubline.internal.vault.HistoryViews;
import io.hubline.internal.vault.Positions;
import io.hubline.internal.vault.Vault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * For each snapshot, the walks along a path of links. A link key counts unless an effectivity or
 * status satellite says that it has ended, or that one of its hub keys is deleted. If each source
 * of the link has such a satellite, one of them must also say that it has begun.
 */
record BridgeRows(Vault vault, Bridge bridge) implements Derived {
  @Override
  public String table() {
    return bridge.table();
  }

  @Override
  public Schedule schedule() {
    return new Schedule(bridge.every(), bridge.from(), bridge.keep());
  }

  @Override
  public List<String> inputTables() {
    List<Target> inputs = new ArrayList<>(links());
    for (Link link : links()) {
      inputs.addAll(governing(link));
      link.roles().forEach(role -> inputs.addAll(governing(role.hub())));
    }
    return inputs.stream().map(Target::table).toList();
  }

  @Override
  public Map<String, String> settings() {
    return Map.of(
        "path", bridge.hops().stream().map(BridgeRows::step).toList().toString(),
        "inputs", new TreeSet<>(inputTables()).toString(),
        "links in every snapshot", undatedInputs().toString());
  }

  private static String step(Bridge.Hop hop) {
    Role from = hop.from();
    Role to = hop.to();
    return hop.link().name()
        + (from == null || to == null ? "" : " on " + from.name() + " = " + to.name());
  }

  private List<Link> links() {
    return bridge.hops().stream().map(Bridge.Hop::link).distinct().toList();
  }

  private static boolean governs(Satellite satellite, Parent parent) {
    return parent.equals(satellite.parent())
        && satellite.dependentKey().isEmpty()
        && satellite.kind().holdsFlags();
  }

  private List<Satellite> governing(Parent parent) {
    return vault.model().satellites().stream()
        .filter(satellite -> governs(satellite, parent))
        .toList();
  }

  private boolean isDated(Link link) {
    return !governing(link).isEmpty()
        && vault.model().sources().values().stream()
            .filter(source -> source.mapping().links().contains(link))
            .allMatch(
                source ->
                    source.mapping().satellites().stream()
                        .anyMatch(satellite -> governs(satellite, link)));
  }

  /** A satellite's row counts only once its link key is there too, which may be a moment later. */
  @Override
  public List<Table<?>> datedInputs() {
    List<Table<?>> inputs = new ArrayList<>();
    for (Link link : links()) {
      for (Satellite satellite : governing(link)) {
        inputs.add(
            DSL.select(Positions.TIME, Positions.LOAD_TIME)
                .from(vault.read(satellite.table()).as("t"))
                .where(
                    vault.hasMatch("t", vault.read(link.table()), vault.shape(link.table()).key()))
                .asTable("i"));
      }
      link.roles()
          .forEach(
              role ->
                  governing(role.hub()).forEach(status -> inputs.add(vault.read(status.table()))));
    }
    return inputs;
  }

  @Override
  public List<String> undatedInputs() {
    return links().stream().filter(link -> !isDated(link)).map(Link::table).toList();
  }

  @Override
  public Select<?> rows(Table<?> snapshots) {
    Table<?> walks = keysInForce(bridge.hops().get(0).link(), snapshots).as("l0");
    for (int index = 1; index < bridge.hops().size(); index++) {
      Bridge.Hop hop = bridge.hops().get(index);
      String alias = "l" + index;
      Field<Object> shared = Sql.column(alias, Objects.requireNonNull(hop.to()).hashKey());
      walks =
          walks
              .join(keysInForce(hop.link(), snapshots).as(alias))
              .on(
                  shared.eq(
                      Sql.column("l" + (index - 1), Objects.requireNonNull(hop.from()).hashKey())))
              .and(
                  Sql.column(alias, Metadata.SNAPSHOT_TS)
                      .eq(Sql.column("l0", Metadata.SNAPSHOT_TS)))
              .and(vault.hash().isPresent(shared));
    }
    List<Field<?>> columns = new ArrayList<>(List.of(Sql.column("l0", Metadata.SNAPSHOT_TS)));
    BridgeColumns.of(bridge).forEach((name, hop) -> columns.add(Sql.column("l" + hop, name)));
    return DSL.select(columns).from(walks);
  }

  private Table<?> keysInForce(Link link, Table<?> snapshots) {
    List<String> keys =
        Sql.all(List.of(link.hashKey()), link.roles().stream().map(Role::hashKey).toList());
    Table<?> rows = vault.read(link.table()).as("l");
    Field<Object> own = Sql.column("l", link.hashKey());
    rows =
        isDated(link)
            ? rows.join(keys(link, snapshots, true).as("s")).on(Sql.column("s", "_key").eq(own))
            : rows.crossJoin(snapshots.as("s"));
    List<Condition> holds =
        new ArrayList<>(List.of(vault.isReal("l"), notEnded(link, own, snapshots)));
    link.roles()
        .forEach(
            role -> holds.add(notEnded(role.hub(), Sql.column("l", role.hashKey()), snapshots)));
    return DSL.select(Sql.columns("l", keys))
        .select(Sql.column("s", Metadata.SNAPSHOT_TS))
        .from(rows)
        .where(holds)
        .asTable("k");
  }

  private Condition notEnded(Parent parent, Field<Object> key, Table<?> snapshots) {
    if (governing(parent).isEmpty()) {
      return DSL.noCondition();
    }
    return DSL.notExists(
        Sql.select(Sql.number(1))
            .from(keys(parent, snapshots, false).as("e"))
            .where(Sql.column("e", "_key").eq(key))
            .and(Sql.column("e", Metadata.SNAPSHOT_TS).eq(Sql.column("s", Metadata.SNAPSHOT_TS))));
  }

  /**
   * Returns the keys of which some satellite says, at each snapshot, that they hold or have ended.
   */
  private Table<?> keys(Parent parent, Table<?> snapshots, boolean holding) {
    List<Select<Record>> states = new ArrayList<>();
    for (Satellite satellite : governing(parent)) {
      boolean flag = satellite.kind().flag().orElseThrow().value(holding);
      states.add(
          Sql.select(Sql.column(parent.hashKey()).as("_key"), Sql.column(Metadata.SNAPSHOT_TS))
              .from(HistoryViews.rows(vault, satellite.table(), "h"))
              .join(snapshots.as("t"))
              .on(Derived.inForce("h", "t"))
              .where(
                  Sql.column(satellite.storedPayload().get(0).name())
                      .eq(vault.sql().literal(flag))));
    }
    return DSL.selectDistinct(DSL.asterisk()).from(Sql.unionAll(states).asTable("u")).asTable("g");
  }
}
