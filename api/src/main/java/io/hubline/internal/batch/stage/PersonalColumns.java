package io.hubline.internal.batch.stage;

import io.hubline.internal.batch.rules.RowRules;
import io.hubline.internal.model.Column;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Mapping;
import io.hubline.internal.model.Policies;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.SourceColumn;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.vault.PersonalData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/**
 * Says which of a staged row's values erasures hide. A row has a <em>flag</em> for each personal
 * satellite, and for each role of a personal hub, which is set if the row's key there is erased. In
 * a row of an erased key, a value is hidden unless some table whose flag is not set needs it. A
 * payload that was personal when the key was erased is hidden even then.
 */
public final class PersonalColumns {
  /** Stands for a reader that no erasure affects. */
  private static final String ALWAYS = "";

  /** The flags of the tables that read each column which can hold a personal value. */
  private final Map<String, Set<String>> readers = new HashMap<>();

  private final Map<String, Condition> flags = new LinkedHashMap<>();
  private final Map<String, Condition> barred = new LinkedHashMap<>();
  private final List<Condition> causes = new ArrayList<>();

  /** The erasures that apply to some rows. */
  public interface Erased {
    /**
     * Returns when a row's key in a role is erased from a table or an attribute, or nothing if it
     * never is.
     *
     * @param name one of {@link PersonalData#names}
     */
    Optional<Condition> from(Role role, String name);
  }

  /**
   * Looks at the rows of a source.
   *
   * @param metadata the columns that every table needs
   * @param personal all that an erasure may have covered
   */
  public PersonalColumns(
      Mapping mapping,
      Policies policies,
      List<String> metadata,
      PersonalData personal,
      Erased erased) {
    findReaders(mapping, metadata);
    List<PersonalData.Attribute> attributes = personal.attributesOf(mapping.source());
    for (Role role : mapping.keys().keySet()) {
      when(erased, personal, List.of(role), role.hub().table())
          .ifPresent(set -> flags.put(StageColumns.erased(role), set));
    }
    for (Satellite satellite : mapping.satellites()) {
      for (String name : namesOf(satellite, attributes)) {
        when(erased, personal, PersonalData.rolesOf(satellite), name)
            .ifPresent(set -> flags.merge(StageColumns.erased(satellite), set, Condition::or));
      }
    }
    causes.addAll(flags.values());
    Set<String> open = openPayload(mapping, metadata);
    for (PersonalData.Attribute attribute : attributes) {
      String column = attribute.column();
      // An undeclared column is stored only in the original of a row with a bad value.
      boolean stored = readers.containsKey(column) || policies.rejectsBadValues();
      if (open.contains(column) || (stored && !isFlagged(column))) {
        when(erased, personal, attribute.rolesIn(mapping), attribute.toString())
            .ifPresent(
                set -> {
                  causes.add(set);
                  if (open.contains(column)) {
                    barred.merge(column, set, Condition::or);
                  }
                });
      }
    }
  }

  private static Optional<Condition> when(
      Erased erased, PersonalData personal, List<Role> roles, String name) {
    return roles.stream()
        .filter(role -> personal.has(name))
        .flatMap(role -> erased.from(role, name).stream())
        .reduce(Condition::or);
  }

  /** A dependent key cannot be left empty, so a satellite does not take a row without it. */
  private static List<String> namesOf(
      Satellite satellite, List<PersonalData.Attribute> attributes) {
    List<String> key = satellite.dependentKey().stream().map(Column::name).toList();
    return Stream.concat(
            Stream.of(satellite.table()),
            attributes.stream()
                .filter(attribute -> !satellite.personal() && key.contains(attribute.column()))
                .map(PersonalData.Attribute::toString))
        .toList();
  }

  private boolean isFlagged(String column) {
    return readers.getOrDefault(column, Set.of()).stream().anyMatch(flags::containsKey);
  }

  /** Returns the payload of the tables that are not personal, apart from keys and positions. */
  private static Set<String> openPayload(Mapping mapping, List<String> metadata) {
    Set<String> payload = new HashSet<>();
    Set<String> fixed = new HashSet<>(metadata);
    mapping.keys().values().forEach(fixed::addAll);
    for (Link link : mapping.links()) {
      link.payload().forEach(column -> payload.add(column.name()));
      fixed.addAll(link.dependentKey());
    }
    for (Satellite satellite : mapping.satellites()) {
      if (satellite.parent() == null) {
        fixed.addAll(PersonalData.columnsOf(satellite));
      } else if (!satellite.personal()) {
        satellite.payload().forEach(column -> payload.add(column.name()));
      }
    }
    payload.removeAll(fixed);
    return payload;
  }

  private void findReaders(Mapping mapping, List<String> metadata) {
    Stream.concat(mapping.columns().stream().map(SourceColumn::name), Stream.of(RowRules.BAD_ROW))
        .forEach(column -> readers.put(column, new TreeSet<>()));
    read(ALWAYS, metadata);
    mapping
        .keys()
        .forEach(
            (role, columns) -> {
              read(StageColumns.erased(role), columns);
              for (int index = 0; index < columns.size(); index++) {
                read(StageColumns.erased(role), List.of(StageColumns.part(role, index)));
              }
            });
    mapping.links().forEach(link -> read(ALWAYS, link, link.dependentKey(), link.payload()));
    for (Satellite satellite : mapping.satellites()) {
      List<String> dependentKey = satellite.dependentKey().stream().map(Column::name).toList();
      read(StageColumns.erased(satellite), satellite, dependentKey, satellite.payload());
    }
  }

  private void read(String flag, Target target, List<String> dependentKey, List<Column> payload) {
    read(flag, dependentKey);
    read(flag, dependentKey.stream().map(StageColumns::dependent).toList());
    read(flag, payload.stream().map(Column::name).toList());
    read(flag, List.of(StageColumns.hashdiff(target)));
  }

  private void read(String flag, List<String> columns) {
    columns.forEach(column -> readers.computeIfAbsent(column, any -> new TreeSet<>()).add(flag));
  }

  /** Returns the name of each flag that a source's rows would have if all were personal. */
  public static List<String> allFlags(Mapping mapping) {
    return Stream.concat(
            mapping.keys().keySet().stream().map(StageColumns::erased),
            mapping.satellites().stream()
                .filter(satellite -> satellite.parent() != null)
                .map(StageColumns::erased))
        .toList();
  }

  /** Also counts the flags that stored rows have set already, each in a column of its name. */
  public void addStoredFlags(List<String> stored) {
    stored.forEach(flag -> flags.merge(flag, Sql.isSet(Sql.column(flag)), Condition::or));
  }

  /** Returns when each flag is set; the others never are. */
  public Map<String, Condition> flags() {
    return Collections.unmodifiableMap(flags);
  }

  /** Returns when a row is one of an erased key, or nothing if none is. */
  public Optional<Condition> any() {
    return causes.isEmpty() ? Optional.empty() : Optional.of(DSL.or(causes));
  }

  /** Returns when a table that takes the row is given NULL for some of a payload. */
  Optional<Condition> blanked(List<Column> payload) {
    return payload.stream()
        .flatMap(column -> Stream.ofNullable(barred.get(column.name())))
        .reduce(Condition::or);
  }

  /** Returns when a column is hidden, or nothing if it never is. */
  public Optional<Condition> hidden(String column) {
    Set<String> needing = readers.get(column);
    if (needing == null || needing.isEmpty()) {
      return needing == null ? Optional.empty() : any();
    }
    Stream<Condition> unneeded =
        flags.keySet().containsAll(needing)
            ? Stream.of(DSL.and(needing.stream().map(flags::get).toList()))
            : Stream.empty();
    return Stream.concat(unneeded, Stream.ofNullable(barred.get(column))).reduce(Condition::or);
  }

  /** Returns the new value of each flag, and of each of some columns that can be hidden. */
  public Map<String, Field<?>> masked(List<String> columns) {
    Map<String, Field<?>> values = new LinkedHashMap<>();
    for (String column : columns) {
      hidden(column)
          .ifPresent(when -> values.put(column, Sql.when(DSL.not(when), Sql.column(column))));
    }
    flags.forEach((flag, set) -> values.put(flag, Sql.flag(set)));
    return values;
  }
}
