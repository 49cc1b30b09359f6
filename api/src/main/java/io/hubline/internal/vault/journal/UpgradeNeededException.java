package io.hubline.internal.vault.journal;

import io.hubline.RefusedException;
import io.hubline.internal.vault.Manifest;
import io.hubline.spi.SchemaName;

/** Refuses a vault that must first be upgraded. A command that writes upgrades it, and goes on. */
public final class UpgradeNeededException extends RefusedException {
  private static final long serialVersionUID = 1L;

  public UpgradeNeededException(SchemaName vault, long version) {
    super(
        ("Cannot open vault %s: its format version is %s, and this release needs %s. Run 'hubline"
                + " deploy' first, to upgrade it. Add --env if it is an environment's vault")
            .formatted(vault, version, Manifest.FORMAT));
  }
}
