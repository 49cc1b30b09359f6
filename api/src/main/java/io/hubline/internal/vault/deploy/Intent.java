package io.hubline.internal.vault.deploy;

/** How far a deploy may go. */
enum Intent {
  /** Another command needs the deploy, which may take nothing away. */
  ADD,
  /** The user asked for the deploy. */
  DEPLOY
}
