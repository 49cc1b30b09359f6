package io.hubline.internal.migration;

import io.hubline.internal.sql.Sql;
import io.hubline.internal.sql.run.Services;
import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.Privacy;
import io.hubline.internal.vault.Vault;
import io.hubline.internal.vault.journal.JournalTable;
import io.hubline.internal.vault.journal.UpgradeNeededException;
import io.hubline.spi.Rows;
import io.hubline.spi.SchemaName;
import io.hubline.spi.Session;
import io.hubline.spi.TableName;
import java.util.Optional;
import org.jooq.Select;
import org.jooq.impl.DSL;

/**
 * The newest revision of a vault of format 1 or 2.
 *
 * @param manifest what it recorded, with the privacy that its revisions imply
 */
record OlderVault(long format, long revision, Manifest manifest) {
  /** Returns empty if the vault is not deployed, or needs no upgrade. */
  static Optional<OlderVault> find(Services services, Vault vault) {
    return services.runner().withSession(session -> find(session, services, vault));
  }

  static Optional<OlderVault> find(Session session, Services services, Vault vault) {
    TableName table = vault.layout().read(JournalTable.VAULT.table());
    if (services.engine().catalog().columns(session, table).isEmpty()) {
      return Optional.empty();
    }
    Select<?> newest =
        DSL.select(OlderRevisions.VERSION, OlderRevisions.REVISION, OlderRevisions.MODEL)
            .from(Sql.table(table))
            .orderBy(OlderRevisions.VERSION.desc(), OlderRevisions.REVISION.desc())
            .limit(1);
    Rows rows = session.query(vault.sql().render(newest));
    if (rows.size() == 0 || rows.number(0, 0) >= Manifest.FORMAT) {
      return Optional.empty();
    }
    Manifest manifest = Manifest.parse(String.valueOf(rows.text(0, 2)));
    Privacy privacy = OlderSources.privacy(manifest, OlderRevisions.read(session, vault));
    return Optional.of(
        new OlderVault(rows.number(0, 0), rows.number(0, 1), manifest.withPrivacy(privacy)));
  }

  /** Refuses a vault that needs an upgrade. */
  static void refuse(Services services, Vault vault) {
    Optional<OlderVault> older = find(services, vault);
    if (older.isPresent()) {
      throw new UpgradeNeededException(vault.schema(), older.get().format());
    }
  }

  /** Returns how a deploy reports the upgrade of its own vault. */
  String line() {
    return "upgraded the vault from format " + format + " to " + Manifest.FORMAT;
  }

  /** Returns how a deploy reports the upgrade of an environment's vault. */
  String line(SchemaName schema) {
    return "upgraded " + schema + " from format " + format + " to " + Manifest.FORMAT;
  }
}
