package io.hubline.internal.report;

import io.hubline.CheckResult;
import io.hubline.Every;
import io.hubline.VaultStatus;
import io.hubline.internal.model.Bridge;
import io.hubline.internal.model.Definition;
import io.hubline.internal.model.Hub;
import io.hubline.internal.model.Link;
import io.hubline.internal.model.Parent;
import io.hubline.internal.model.Pit;
import io.hubline.internal.model.Satellite;
import io.hubline.internal.model.Target;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** The vault's tables: hubs and links in the middle, and what describes them on either side. */
final class VaultDiagram {
  private static final int OF_HUBS = 0;
  private static final int HUBS = 1;
  private static final int LINKS = 2;
  private static final int OF_LINKS = 3;

  private final Diagram diagram = new Diagram(44, 90);
  private final VaultStatus status;
  private final Set<String> failed;

  private VaultDiagram(VaultStatus status) {
    this.status = status;
    this.failed = status.failures().stream().map(CheckResult::table).collect(Collectors.toSet());
  }

  static Html draw(Definition model, VaultStatus status) {
    if (model.targets().isEmpty()) {
      return Html.note("The model has no hubs, links or satellites.");
    }
    return Html.of(
        "{}<p class=\"legend\">{} {} {} {}</p>",
        new VaultDiagram(status).of(model).draw("The vault's tables"),
        Html.badge("hub", "hub"),
        Html.badge("link", "link"),
        Html.badge("satellite", "satellite"),
        Html.badge("other", "reference, PIT, bridge"));
  }

  private Diagram of(Definition model) {
    model.hubs().values().forEach(hub -> add(hub, "hub", HUBS, ""));
    for (Link link : model.links().values()) {
      add(link, "link", LINKS, "");
      link.roles().forEach(role -> diagram.connect(role.hub().table(), link.table()));
    }
    model.satellites().forEach(this::add);
    for (Pit pit : model.pits()) {
      diagram.add(new Diagram.Node(pit.table(), every(pit.every()), "other", beside(pit.parent())));
      diagram.connect(pit.table(), pit.parent().table());
    }
    for (Bridge bridge : model.bridges()) {
      diagram.add(new Diagram.Node(bridge.table(), every(bridge.every()), "other", OF_LINKS));
      bridge.hops().forEach(hop -> diagram.connect(bridge.table(), hop.link().table()));
    }
    return diagram;
  }

  private void add(Satellite satellite) {
    Parent parent = satellite.parent();
    if (parent == null) {
      add(satellite, "other", OF_HUBS, "");
    } else {
      add(
          satellite,
          "satellite",
          beside(parent),
          satellite.kind().holdsRows() ? "" : satellite.kind().declared() + ", ");
      diagram.connect(satellite.table(), parent.table());
    }
  }

  private void add(Target target, String tone, int column, String kind) {
    Long rows = status.rowCounts().get(target.table());
    String note = kind + (rows == null ? "not deployed" : Figures.rows(rows));
    boolean hasFailed = failed.contains(target.table());
    diagram.add(
        new Diagram.Node(
            target.table(),
            hasFailed ? note + ", failed" : note,
            hasFailed ? "failed" : tone,
            column));
  }

  private static int beside(Parent parent) {
    return parent instanceof Hub ? OF_HUBS : OF_LINKS;
  }

  private static String every(Every step) {
    return "every " + step.name().toLowerCase(Locale.ROOT);
  }
}
