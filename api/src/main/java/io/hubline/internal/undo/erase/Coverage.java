package io.hubline.internal.undo.erase;

import io.hubline.internal.model.Column;
import io.hubline.internal.model.Hub;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.vault.PersonalData;
import io.hubline.internal.vault.RecordedSource;
import io.hubline.internal.vault.StoredTargets;
import io.hubline.internal.vault.TableShape;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.TableSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Works out what is personal for the keys of one hub, from what a vault has recorded. */
final class Coverage {
  private final Vault vault;
  private final Hub hub;
  private final StoredTargets targets;

  /** The tables that the deployed model has. */
  private final Set<String> current = new HashSet<>();

  /** For each source, the columns that a current table holds although it is not personal. */
  private final Map<String, Set<String>> open = new HashMap<>();

  Coverage(Vault vault, Hub hub) {
    this.vault = vault;
    this.hub = hub;
    this.targets = new StoredTargets(vault.tables());
    vault.privacy().sources().forEach(this::add);
  }

  private void add(String name, RecordedSource recorded) {
    if (recorded.retired()) {
      return;
    }
    current.addAll(recorded.tables());
    open.put(name, PersonalData.openColumns(recorded.toSource(name, vault.tables()).mapping()));
  }

  /**
   * Returns what is personal now.
   *
   * @param inherited what is personal in the base, if this vault is an environment's. That stays so
   *     here, whatever the environment's model says.
   */
  PersonalData personal(PersonalData inherited) {
    List<PersonalData.Attribute> attributes =
        vault.privacy().everPersonal().attributes().stream()
            .filter(each -> !open.getOrDefault(each.source(), Set.of()).contains(each.column()))
            .toList();
    Set<String> names = new HashSet<>();
    attributes.stream().filter(this::isOfHub).forEach(each -> names.add(each.toString()));
    if (vault.tables().containsKey(hub.table()) && targets.hub(hub.table()).personal()) {
      names.add(hub.table());
    }
    satellites()
        .forEach(
            (satellite, source) -> {
              boolean retired = !current.contains(satellite.table());
              if (describesHub(satellite)
                  && (satellite.personal()
                      || (retired && holdsAny(satellite, source, attributes))
                      || holdsAny(satellite, source, inherited.attributes()))) {
                names.add(satellite.table());
              }
            });
    return new PersonalData(names).with(inherited);
  }

  /** Returns the retired satellites that hold a personal column, but not the hub's key. */
  List<String> outOfReach(PersonalData personal) {
    return satellites().entrySet().stream()
        .filter(each -> !current.contains(each.getKey().table()) && !describesHub(each.getKey()))
        .filter(each -> holdsAny(each.getKey(), each.getValue(), personal.attributes()))
        .map(each -> each.getKey().table())
        .toList();
  }

  /** Returns the personal payload of each retired link that holds the hub's key. */
  Map<Link, List<Column>> retiredLinks(PersonalData personal) {
    Map<Link, List<Column>> links = new LinkedHashMap<>();
    for (Link link : targets.links()) {
      Set<String> roles = link.roles().stream().map(Role::name).collect(Collectors.toSet());
      Set<String> names =
          personal.attributes().stream()
              .filter(each -> isOfHub(each) && roles.contains(each.role()))
              .map(PersonalData.Attribute::column)
              .collect(Collectors.toSet());
      List<Column> payload =
          link.payload().stream().filter(column -> names.contains(column.name())).toList();
      if (!current.contains(link.table()) && !payload.isEmpty() && holdsHub(link.roles())) {
        links.put(link, payload);
      }
    }
    return links;
  }

  /** Returns each satellite with its source. */
  private Map<Satellite, String> satellites() {
    Map<Satellite, String> satellites = new LinkedHashMap<>();
    for (TableShape table : vault.tables().values()) {
      if (table.purpose() == TableSpec.Purpose.HISTORY) {
        satellites.put(
            targets.satellite(table.name()), table.traits().getOrDefault(TableShape.SOURCE, ""));
      }
    }
    return satellites;
  }

  private static boolean holdsAny(
      Satellite satellite, String source, List<PersonalData.Attribute> attributes) {
    List<String> columns = PersonalData.columnsOf(satellite);
    return attributes.stream()
        .anyMatch(each -> each.source().equals(source) && columns.contains(each.column()));
  }

  private boolean isOfHub(PersonalData.Attribute attribute) {
    return attribute.hub().equals(hub.name());
  }

  private boolean describesHub(Satellite satellite) {
    return holdsHub(PersonalData.rolesOf(satellite));
  }

  private boolean holdsHub(List<Role> roles) {
    return roles.stream().anyMatch(role -> role.hub().name().equals(hub.name()));
  }
}
