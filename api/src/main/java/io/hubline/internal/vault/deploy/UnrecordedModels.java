package io.hubline.internal.vault.deploy;

import io.hubline.internal.vault.Manifest;
import io.hubline.internal.vault.Vault;
import io.hubline.spi.Session;
import java.util.List;

/**
 * The models that a vault has had without recording them whole. They have no digest, so the
 * migration judges a caller's model against them.
 */
public interface UnrecordedModels {
  /** Returns whether a model is one of them, and the vault has had another since. */
  boolean isSuperseded(Session session, Vault modelled, Manifest deployed);

  /** Returns how a model differs from a manifest that has no {@link Manifest#declared} model. */
  List<Difference> differences(Vault modelled, Manifest deployed);

  /** Passes them on from a base to a new environment that has a revision of its own. */
  void inherit(Session session, Vault environment, Vault base);
}
