package io.hubline.internal.vault;

import io.hubline.internal.model.Column;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Mapping;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.sql.Sql;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Field;

/**
 * Some personal tables and source columns. Their names are part of the stored format.
 *
 * @param names each table's own name, and each {@link Attribute#toString}
 */
public record PersonalData(Set<String> names) {
  public static final PersonalData NONE = new PersonalData(Set.of());

  private static final String GAP = " ";

  public PersonalData {
    names = Collections.unmodifiableSet(new TreeSet<>(names));
  }

  /** A column of a source that describes the key in one of that source's roles. */
  public record Attribute(String source, String hub, String role, String column) {
    /** Returns the roles that it describes: every role of its hub, if its own has gone. */
    public List<Role> rolesIn(Mapping described) {
      List<Role> ofHub =
          described.keys().keySet().stream().filter(each -> each.hub().name().equals(hub)).toList();
      List<Role> own = ofHub.stream().filter(each -> each.name().equals(role)).toList();
      return own.isEmpty() ? ofHub : own;
    }

    @Override
    public String toString() {
      return String.join(".", source, hub, role, column);
    }
  }

  /** Returns the tables that are marked as personal, and the columns of those satellites. */
  public static PersonalData markedIn(Map<String, TableShape> tables) {
    StoredTargets targets = new StoredTargets(tables);
    Set<String> names = new HashSet<>();
    for (TableShape table : tables.values()) {
      String source = table.traits().get(TableShape.SOURCE);
      if (table.traits().containsKey(TableShape.PERSONAL)) {
        names.add(table.name());
        if (source != null) {
          Satellite satellite = targets.satellite(table.name());
          for (Role role : rolesOf(satellite)) {
            columnsOf(satellite).stream()
                .map(column -> new Attribute(source, role.hub().name(), role.name(), column))
                .forEach(attribute -> names.add(attribute.toString()));
          }
        }
      }
    }
    return new PersonalData(names);
  }

  /** Returns the columns of a source that a table which is not personal holds. */
  public static Set<String> openColumns(Mapping mapping) {
    Set<String> columns = new HashSet<>();
    mapping.keys().forEach((role, key) -> columns.addAll(role.hub().personal() ? List.of() : key));
    for (Link link : mapping.links()) {
      columns.addAll(link.dependentKey());
      link.payload().forEach(column -> columns.add(column.name()));
    }
    mapping.satellites().stream()
        .filter(satellite -> !satellite.personal())
        .forEach(satellite -> columns.addAll(columnsOf(satellite)));
    return columns;
  }

  /** Returns the roles whose keys a satellite describes. */
  public static List<Role> rolesOf(Satellite satellite) {
    return satellite.parent() instanceof Link link
        ? link.roles()
        : Stream.ofNullable(satellite.parentRole()).toList();
  }

  /** Returns the source columns that a satellite holds. */
  public static List<String> columnsOf(Satellite satellite) {
    return Sql.all(satellite.dependentKey(), satellite.payload()).stream()
        .map(Column::name)
        .toList();
  }

  public boolean has(String name) {
    return names.contains(name);
  }

  public List<Attribute> attributes() {
    return names.stream()
        .map(name -> name.split("\\.", -1))
        .filter(parts -> parts.length > 1)
        .map(parts -> new Attribute(parts[0], parts[1], parts[2], parts[3]))
        .toList();
  }

  public List<Attribute> attributesOf(String source) {
    return attributes().stream().filter(each -> each.source().equals(source)).toList();
  }

  public PersonalData with(PersonalData more) {
    return new PersonalData(Set.copyOf(Sql.all(names, more.names)));
  }

  /** Returns the names as one text, which {@link #isNamed} can search. */
  public String text() {
    return GAP + String.join(GAP, names) + GAP;
  }

  /** Reads a {@link #text}. */
  public static PersonalData parse(String text) {
    return text.isBlank() ? NONE : new PersonalData(Set.of(text.strip().split(GAP)));
  }

  /** Returns whether a column that holds a {@link #text} has a name. */
  public static Condition isNamed(Sql sql, String name, Field<?> text) {
    return sql.contains(text, GAP + name + GAP);
  }
}
