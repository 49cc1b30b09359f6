package io.hubline.internal.vault.deploy;

/**
 * Decides whether a vault's schema may be used. A {@link Deployer} asks before it reads the schema.
 */
public interface Admission {
  /** Admits any schema. */
  Admission ALWAYS = () -> {};

  /**
   * Returns normally if the schema may be used.
   *
   * @throws io.hubline.RefusedException if it may not
   */
  void require();
}
