package io.hubline.internal.vault.journal;

import io.hubline.RefusedException;
import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.StoredJson;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Catalog;
import io.hubline.spi.Session;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.impl.DSL;

/** The vault's format version, and each model that was deployed to it. */
public final class Revisions {
  private static final Field<Object> VERSION = Sql.column("format_version");
  private static final Field<Object> REVISION = Sql.column("revision");

  /** The first format whose revisions record the whole model. */
  private static final int FIRST_WITH_MODEL = 3;

  /** A deployed model, and its place among the vault's. */
  public record Revision(long number, Manifest manifest) {}

  private Revisions() {}

  /** Returns what is deployed, or empty if nothing is. It takes no lock and writes nothing. */
  public static Optional<Revision> latest(Session session, Catalog catalog, Vault vault) {
    if (catalog.columns(session, vault.layout().read(JournalTable.VAULT.table())).isEmpty()) {
      return Optional.empty();
    }
    return newest(session, vault, Sql.column("model"))
        .map(
            entry ->
                new Revision(entry.number("revision"), manifest(session, catalog, vault, entry)));
  }

  private static Manifest manifest(Session session, Catalog catalog, Vault vault, Entry revision) {
    Manifest manifest = parse(revision);
    return manifest.format() < Manifest.FORMAT
        ? manifest
            .withStandIns(OlderFormat.standIns(session, catalog, vault, manifest))
            .withPrivacy(OlderSources.privacy(manifest, ofOlderFormats(session, vault)))
        : manifest;
  }

  /** Returns the revisions of older formats, which did not record their whole model. */
  public static List<Manifest> ofOlderFormats(Session session, Vault vault) {
    Select<?> query =
        DSL.select(VERSION, Sql.column("model"))
            .from(vault.read(JournalTable.VAULT.table()))
            .where(isOlder());
    return Entry.read(session, vault, query).map(Revisions::parse).toList();
  }

  /**
   * Returns the statement that copies a base's revisions of older formats to an environment that
   * has a revision of its own. Their numbers are negated, so that they come before it.
   */
  public static String inherit(Vault vault, Vault base) {
    String table = JournalTable.VAULT.table();
    return vault
        .sql()
        .insert(
            vault.layout().write(table),
            JournalTable.VAULT.shape().columnNames(),
            DSL.select(
                    VERSION,
                    DSL.abs(REVISION.coerce(Long.class)).neg().as(REVISION.getName()),
                    Sql.column("deployed_ts"),
                    DSL.function(
                        "replace",
                        Object.class,
                        Sql.column("model"),
                        qualifier(base),
                        qualifier(vault)))
                .from(base.read(table))
                .where(isOlder()));
  }

  /** Returns how the text of a view names a vault's schema, as it stands in the JSON. */
  private static Field<?> qualifier(Vault vault) {
    String json =
        StoredJson.write(vault.sql().dialect().syntax().name(vault.schema().parts()) + ".");
    return vault.sql().literal(json.substring(1, json.length() - 1));
  }

  private static Condition isOlder() {
    return VERSION.lt(Sql.number(FIRST_WITH_MODEL));
  }

  /** Returns the PITs and bridges of a deployed vault that a deploy has yet to rebuild. */
  public static Set<String> unbuilt(Session session, Vault vault) {
    return newest(session, vault, Sql.column("model"))
        .map(entry -> parse(entry).unbuilt().keySet())
        .orElse(Set.of());
  }

  private static Manifest parse(Entry revision) {
    return Manifest.parse((int) revision.number("format_version"), revision.text("model"));
  }

  /** Returns the number of the latest revision of a vault that has a journal. */
  public static long latestNumber(Session session, Vault vault) {
    return newest(session, vault).map(entry -> entry.number("revision")).orElse(0L);
  }

  private static Optional<Entry> newest(Session session, Vault vault, Field<?>... more) {
    Select<?> query =
        DSL.select(VERSION, REVISION)
            .select(more)
            .from(vault.read(JournalTable.VAULT.table()))
            .orderBy(VERSION.desc(), REVISION.desc())
            .limit(1);
    Optional<Entry> newest = Entry.read(session, vault, query).findFirst();
    long version = newest.map(entry -> entry.number("format_version")).orElse(0L);
    if (version > Manifest.FORMAT) {
      throw new RefusedException(
          "Cannot open vault "
              + vault.schema()
              + ": its format version is "
              + version
              + ", which is newer than this release's "
              + Manifest.FORMAT
              + ". Upgrade Hubline");
    }
    return newest;
  }

  /** Returns the statement that records a revision. */
  public static String insert(Vault vault, Revision revision, LocalDateTime now) {
    return JournalTable.VAULT.insert(
        vault,
        List.of(
            JournalTable.row(
                revision.manifest().format(),
                revision.number(),
                now,
                revision.manifest().toJson())));
  }
}
