package io.hubline.internal.model.resolve;

import io.hubline.internal.model.Bridge;
import io.hubline.internal.model.Hub;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Parent;
import io.hubline.internal.model.Pit;
import io.hubline.internal.model.Role;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Source;
import io.hubline.internal.model.draft.Draft.SatelliteDraft;
import io.hubline.internal.model.draft.Draft.SnapshotsDraft;
import io.hubline.internal.model.draft.Problems;
import io.hubline.internal.model.draft.Word;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resolves point-in-time tables and bridges. */
final class SnapshotResolver {
  private final Parents parents;
  private final Problems problems;
  private final NameRules names;
  private final Map<String, Parent> parentsByName = new LinkedHashMap<>();
  private final Map<String, SatelliteDraft> declared;
  private final Map<String, Satellite> satellites = new HashMap<>();

  SnapshotResolver(
      Parents parents,
      Map<String, SatelliteDraft> declared,
      Collection<Source> sources,
      Problems problems) {
    this.parents = parents;
    this.declared = declared;
    this.problems = problems;
    this.names = new NameRules(problems);
    parentsByName.putAll(parents.links);
    parentsByName.putAll(parents.hubs);
    sources.stream()
        .flatMap(source -> source.mapping().satellites().stream())
        .filter(satellite -> satellite.parent() != null)
        .forEach(satellite -> satellites.putIfAbsent(satellite.name(), satellite));
  }

  Optional<Pit> pit(SnapshotsDraft draft) {
    checkSettings(draft, "'satellites'");
    if (draft.parent == null) {
      problems.lacks(draft, "a 'parent'");
    }
    Parent parent =
        draft.parent == null ? null : names.find(draft, "hub or link", draft.parent, parentsByName);
    List<Satellite> members = new ArrayList<>();
    for (Word name : names.distinct(draft, "satellites", draft.members)) {
      Satellite satellite =
          names.find(draft, "satellite", name, declared) == null
              ? null
              : satellites.get(name.text());
      if (satellite != null) {
        checkMember(draft, name, satellite, parent);
        members.add(satellite);
      }
    }
    if (parent == null || draft.every == null || draft.from == null) {
      return Optional.empty();
    }
    Pit pit =
        new Pit(
            draft.name.text(), parent, List.copyOf(members), draft.every, draft.from, keep(draft));
    checkColumns(draft, pit);
    return Optional.of(pit);
  }

  private void checkMember(
      SnapshotsDraft draft, Word name, Satellite satellite, @Nullable Parent parent) {
    Parent own = Objects.requireNonNull(satellite.parent());
    if (parent != null && !parent.equals(own)) {
      problems.add(
          name,
          draft
              + ": satellite "
              + name
              + " describes '"
              + own.name()
              + "', not the parent '"
              + parent.name()
              + "'");
    } else if (satellite.kind().holdsSets() || !satellite.dependentKey().isEmpty()) {
      problems.add(
          name,
          draft
              + ": satellite "
              + name
              + (satellite.dependentKey().isEmpty() ? " is multi_active" : " has a dependent_key")
              + ", but a PIT points at one row per key at a time");
    }
  }

  private void checkColumns(SnapshotsDraft draft, Pit pit) {
    List<String> table = new ArrayList<>(List.of(pit.parent().hashKey(), Metadata.SNAPSHOT_TS));
    List<String> mart = new ArrayList<>(List.of(Metadata.SNAPSHOT_TS));
    if (pit.parent() instanceof Hub hub) {
      mart.addAll(hub.key());
    } else if (pit.parent() instanceof Link link) {
      link.roles()
          .forEach(
              role -> role.hub().key().forEach(part -> mart.add(Pit.martColumn(link, role, part))));
      mart.addAll(link.dependentKey());
    }
    for (Satellite satellite : pit.satellites()) {
      table.add(pit.pointerHashKey(satellite));
      satellite.storedPayload().forEach(column -> mart.add(Pit.martColumn(satellite, column)));
    }
    names.checkColumns(draft, pit.table(), table, "rename a satellite");
    names.checkColumns(draft, pit.martView(), mart, "rename a satellite or a column");
  }

  Optional<Bridge> bridge(SnapshotsDraft draft) {
    checkSettings(draft, "a 'path' of links");
    List<Bridge.Hop> hops = new ArrayList<>();
    Link previous = null;
    for (Word name : names.distinct(draft, "path", draft.members)) {
      Link link = names.find(draft, "link", name, parents.links);
      if (link != null && previous != null) {
        join(draft, name, previous, link).ifPresent(hops::add);
      } else if (link != null) {
        hops.add(new Bridge.Hop(link, null, null));
      }
      previous = link;
    }
    if (hops.size() != draft.members.size() || draft.every == null || draft.from == null) {
      return Optional.empty();
    }
    Bridge bridge =
        new Bridge(draft.name.text(), List.copyOf(hops), draft.every, draft.from, keep(draft));
    List<String> columns = hops.stream().flatMap(hop -> hop.hashKeys().stream()).toList();
    names.checkColumns(
        draft, bridge.table(), columns, "give the roles that are not joined different names");
    return Optional.of(bridge);
  }

  /** Where links share a hub through several roles, a role name that they share decides. */
  private Optional<Bridge.Hop> join(SnapshotsDraft draft, Word name, Link previous, Link link) {
    List<Bridge.Hop> ways = new ArrayList<>();
    for (Role from : previous.roles()) {
      link.roles().stream()
          .filter(to -> to.hub().equals(from.hub()))
          .limit(2)
          .forEach(to -> ways.add(new Bridge.Hop(link, from, to)));
    }
    List<Role> shared = link.roles().stream().filter(previous.roles()::contains).toList();
    if (ways.size() == 1) {
      return Optional.of(ways.get(0));
    } else if (shared.size() == 1) {
      return Optional.of(new Bridge.Hop(link, shared.get(0), shared.get(0)));
    }
    String pair = draft + ": links '" + previous.name() + "' and " + name;
    problems.add(
        name,
        ways.isEmpty()
            ? pair + " share no hub"
            : pair
                + " can be joined in more than one way, so the path is ambiguous; they must share one hub, or one role name");
    return Optional.empty();
  }

  private @Nullable Duration keep(SnapshotsDraft draft) {
    return new SettingsResolver(draft, problems).positivePeriod("keep", draft.keep);
  }

  private void checkSettings(SnapshotsDraft draft, String members) {
    if (draft.members.isEmpty()) {
      problems.lacks(draft, members);
    }
    if (draft.every == null) {
      problems.lacks(draft, "'every': day, week or month");
    }
    if (draft.from == null) {
      problems.lacks(draft, "'from': the date of the first snapshot");
    } else if (!draft.from.isAfter(Metadata.GHOST_TIME.toLocalDate())
        || !draft.from.isBefore(Metadata.END_OF_TIME.toLocalDate())) {
      problems.add(draft.name, draft + ": 'from' must lie after 1900-01-01 and before 9999-12-31");
    }
  }
}
