package io.hubline.internal.adopt;

import io.hubline.AdoptReport;
import io.hubline.CheckResult;
import io.hubline.RefusedException;
import io.hubline.internal.batch.check.Audit;
import io.hubline.internal.batch.stage.Scratch;
import io.hubline.internal.model.Metadata;
import io.hubline.internal.model.Target;
import io.hubline.internal.sql.Measures;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.deploy.Deployer;
import io.hubline.internal.vault.deploy.Need;
import io.hubline.internal.vault.journal.SourceLock;
import io.hubline.spi.Catalog;
import io.hubline.spi.Locks;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/** Fills the model's empty tables from a peer's vault. It is safe to repeat after a crash. */
public final class Adoption {
  /** Starts the batch id of every adopted row. */
  static final String NAME = "adopt";

  private record Outcome(List<Adopted> tables, List<String> unmatched, List<CheckResult> checks)
      implements AdoptReport {}

  /** What became of one table's rows. */
  record Counted(TableMatch match, long rows, long loaded, long ghosts, long rejected)
      implements AdoptReport.Adopted {
    @Override
    public String table() {
      return match.target().table();
    }

    @Override
    public String from() {
      return match.table().name().name();
    }

    @Override
    public Map<String, String> columns() {
      return match.described();
    }

    @Override
    public long duplicates() {
      return rows - loaded - ghosts - rejected;
    }
  }

  private final Services services;
  private final Deployer deployer;
  private final Vault modelled;
  private final AdoptRequest request;

  public Adoption(Services services, Deployer deployer, Vault modelled, AdoptRequest request) {
    this.services = services;
    this.deployer = deployer;
    this.modelled = modelled;
    this.request = request;
  }

  public AdoptReport run() {
    MapFile map = MapFile.read(request.map(), modelled.model());
    Matching matching =
        new Matching(
            request.peer(), modelled.model(), map, services.runner().call(NAME, this::peerTables));
    if (matching.matches().isEmpty()) {
      throw refusal(
          "none of its tables matches one of the model's:\n  "
              + String.join("\n  ", matching.unmatched()));
    }
    Scratch scratch = new Scratch(services.engine().workspace(), modelled, NAME);
    try {
      return request.dryRun() ? preview(matching, scratch) : adopt(matching, scratch);
    } finally {
      scratch.dropAll(services.runner());
    }
  }

  private RefusedException refusal(String reason) {
    return new RefusedException("Cannot adopt " + request.schema() + ": " + reason);
  }

  private List<PeerTable> peerTables(Session session) {
    Catalog catalog = services.engine().catalog();
    int dot = request.schema().indexOf('.');
    SchemaName schema =
        catalog.resolve(
            new SchemaName(
                dot < 0 ? null : request.schema().substring(0, dot),
                request.schema().substring(dot + 1)));
    if (schema.equals(modelled.schema())) {
      throw refusal("it is the model's own vault. Give the model another schema");
    } else if (!catalog.exists(session, schema)) {
      throw refusal("there is no such schema");
    }
    return catalog.list(session, schema).keySet().stream()
        .sorted()
        .map(schema::table)
        .map(
            name ->
                new PeerTable(
                    request.peer(), name, catalog.columns(session, name).orElse(List.of())))
        .toList();
  }

  private List<TableAdoption> tables(Vault vault, Matching matching) {
    PeerRows rows = new PeerRows(vault, matching.matches());
    return matching.matches().values().stream()
        .map(match -> new TableAdoption(services, vault, match, rows.of(match)))
        .toList();
  }

  private AdoptReport preview(Matching matching, Scratch scratch) {
    List<TableMatch> matches = List.copyOf(matching.matches().values());
    services
        .runner()
        .withSession(deployer::stored)
        .ifPresent(stored -> requireEmpty(stored.manifest().describe(modelled), matching));
    List<TableAdoption.Staged> staged =
        services
            .runner()
            .map(
                NAME,
                tables(modelled, matching),
                (session, table) -> table.stage(session, scratch, false));
    List<AdoptReport.Adopted> counts = new ArrayList<>();
    for (TableAdoption.Staged table : staged) {
      long rejected = table.rejected() + table.leftOut();
      long fed = table.rows() - table.ghosts() - rejected;
      counts.add(
          new Counted(matches.get(counts.size()), table.rows(), fed, table.ghosts(), rejected));
    }
    return new Outcome(counts, matching.unmatched(), List.of());
  }

  /** Holds every source's lock, and stages every table before it writes one. */
  private AdoptReport adopt(Matching matching, Scratch scratch) {
    Manifest manifest = deployer.current(Need.ofSourcesAndTables("adopt a vault")).manifest();
    Vault vault = modelled.withOverlays(manifest.overlays());
    List<Locks.Lease> held = new ArrayList<>();
    try {
      held.add(services.lock(vault.schema(), NAME));
      vault.model().sources().keySet().stream()
          .sorted()
          .forEach(source -> held.add(SourceLock.acquire(services, vault, source)));
      requireEmpty(vault, matching);
      services
          .runner()
          .tidy(
              "drop old work tables",
              session ->
                  services
                      .engine()
                      .workspace()
                      .sweep(session, vault.schema(), Scratch.prefixOf(NAME)));
      List<TableAdoption> tables = tables(vault, matching);
      List<TableAdoption.Staged> staged =
          services
              .runner()
              .map(NAME, tables, (session, table) -> table.stage(session, scratch, true));
      List<AdoptReport.Adopted> counts = new ArrayList<>();
      List<CheckResult> checks = new ArrayList<>();
      for (TableAdoption table : tables) {
        TableAdoption.Staged rows = staged.get(counts.size());
        counts.add(
            services
                .runner()
                .call(NAME, session -> table.load(session, rows, scratch, held.get(0), checks)));
      }
      checks.addAll(Audit.run(services, manifest.describe(modelled)).checks());
      return new Outcome(counts, matching.unmatched(), checks);
    } finally {
      held.forEach(Locks.Lease::close);
    }
  }

  /** Rows of an earlier attempt may stay, as the loaders add only what a table lacks. */
  private void requireEmpty(Vault vault, Matching matching) {
    Measures measures = new Measures(vault.sql());
    Map<String, LongSupplier> others = new LinkedHashMap<>();
    for (Target target : matching.matches().keySet()) {
      if (vault.tables().containsKey(target.table())) {
        Condition adopted =
            Sql.column(Metadata.BATCH_ID).eq(vault.sql().literal(TableAdoption.batchId(target)));
        others.put(
            target.table(),
            measures.count(vault.read(target.table()), vault.isReal("t").and(DSL.not(adopted))));
      }
    }
    services
        .runner()
        .call(
            NAME,
            session -> {
              measures.take(session);
              return measures;
            });
    others.values().removeIf(count -> count.getAsLong() == 0);
    if (!others.isEmpty()) {
      throw refusal(
          "only empty tables can be filled, but loads have written to "
              + String.join(", ", others.keySet()));
    }
  }
}
