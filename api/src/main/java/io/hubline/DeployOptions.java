package io.hubline;

/** Options for one deploy. Immutable: each method returns a changed copy. */
public final class DeployOptions {
  private static final DeployOptions DEFAULTS = new DeployOptions(false, false, false);

  final boolean dryRun;
  final boolean sameKeys;
  final boolean rollback;

  private DeployOptions(boolean dryRun, boolean sameKeys, boolean rollback) {
    this.dryRun = dryRun;
    this.sameKeys = sameKeys;
    this.rollback = rollback;
  }

  /** Returns the options that a deploy has unless told otherwise. */
  public static DeployOptions defaults() {
    return DEFAULTS;
  }

  /** Lists the changes and checks the views, or throws the refusal. It writes nothing. */
  public DeployOptions dryRun() {
    return new DeployOptions(true, sameKeys, rollback);
  }

  /**
   * Accepts a changed {@code sql} or {@code path} behind a loaded key, on your word that it gives
   * every row the key that it had. If it does not, the same thing is stored under two keys.
   */
  public DeployOptions sameKeys() {
    return new DeployOptions(dryRun, true, rollback);
  }

  /** Deploys the model even if the vault had it before, and has had a later one since. */
  public DeployOptions rollback() {
    return new DeployOptions(dryRun, sameKeys, true);
  }
}
